export type { AnchorLevel, Anchors } from './anchors.js';
export { decodeBoxes, encodeBoxes } from './box-coding.js';
export { retinaNetTargets, ssdTargets } from './hooks.js';
export { BACKGROUND, IGNORED, matchAnchors, type TargetBox } from './matching.js';
export { retinaNetAnchors, type RetinaNetOptions } from './retinanet.js';
export type { TargetOptions } from './rules.js';
export { ssdAnchors, type SsdOptions } from './ssd.js';
