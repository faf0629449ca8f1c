export { toCocoResults } from '@maskline/rle-io';
export type { BatchGeometry, CocoResult, CocoResultsOptions, Prediction, RotatedPrediction } from '@maskline/rle-io';
