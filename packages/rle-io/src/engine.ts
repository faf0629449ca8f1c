// What `@maskline/predictions` shares with `toCocoResults`. Nothing here is needed to read or write COCO.
export { badPrediction, countScores, expectFinite, expectRows, type Frame } from './predictions.js';
export { type ProbabilityMap, thresholdOnto } from './probabilities.js';
export { maskReader } from './result-masks.js';
export { resultsByImage } from './results.js';
export { FORMS, resultSegmentation } from './write-segmentation.js';
export { isList } from './values.js';
