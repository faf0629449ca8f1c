export { evaluateClassMaps } from './class-maps.js';
export type { ClassMapEvaluation, ClassMapOptions, ClassMapPrediction } from './class-maps.js';
export { createEvaluator, evaluate } from './evaluator.js';
export type { Evaluation, Evaluator } from './evaluator.js';
export type { ImageMatches, MatchOptions } from './image-matches.js';
export type { EvaluateOptions, EvaluationType } from './options.js';
export type { ResultInput } from './result.js';
