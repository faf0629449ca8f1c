export { readCheckpoint, saveCheckpoint } from './order/checkpoint.js';
export type { Checkpoint } from './order/checkpoint.js';
export { createLoader } from './loader.js';
export type { Loader } from './loader.js';
export type { LoaderOptions } from './options.js';
export type { LoadedBatch } from './run.js';
export type { LoaderStats } from './stats.js';
