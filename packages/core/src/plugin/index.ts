// Helpers that plugins share.
export { badOption, expectBetween, expectInteger, expectNoOtherOptions, expectOneOf, expectRange } from '../options.js';
export { toColor, toSize } from '../options.js';
export { moveOutline } from '../outline.js';
