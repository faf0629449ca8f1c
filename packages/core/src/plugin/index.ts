// Helpers that plugins share.
export { locateError } from '../errors.js';
export { boxArea, clipBox, moveBox, movePoint } from '../geometry.js';
export { fromCocoKeypoints, toCocoKeypoints } from '../keypoints.js';
export { pictureLayer } from '../layer.js';
export { badOption, expectBetween, expectInteger, expectNoOtherOptions, expectOneOf, expectRange } from '../options.js';
export { optionsOf, toColor, toSize } from '../options.js';
export { boxOutline, canvasOutline, moveOutline } from '../outline.js';
export { expectNotNormalized, MAX_PIXELS, placeOf } from '../sample.js';
export { count, warn } from '../tally.js';
export { closest } from './closest.js';
export { toFlag, toId, toNumber } from './file-values.js';
export { hideKeypoints, occlude } from './occlude.js';
export type { OccludeOptions } from './occlude.js';
export { drawFrom, expectPositiveRange } from './ranges.js';
export type { Range } from './ranges.js';
export { roundHalfEven } from './rounding.js';
