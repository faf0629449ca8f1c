export { denormalize } from './denormalize.js';
export { normalize } from './normalize.js';
export { DETECTRON2, IMAGENET, MINUS_ONE_TO_ONE, type NormalizeOptions, YOLACT, ZERO_TO_ONE } from './statistics.js';
