export { toCocoResults } from '@maskline/rle-io';
export type { BatchGeometry, CocoResult, CocoResultsOptions, Prediction, RotatedPrediction } from '@maskline/rle-io';
export { nms, type NmsInput, type NmsOptions } from './nms.js';
export { pickDetections } from './pick.js';
export { masksFromPrototypes, type PrototypeOptions } from './prototypes.js';
export { mergeTiles, type MergeTilesOptions } from './tiles/merge.js';
export { type TileResult, toTileResults } from './tiles/results.js';
