// An entry point of its own, so that a program that only reads loads none of it.
export { openForWriting, splitsToKeep } from './open.js';
export type { PipelineRunner, WriteOptions } from './options.js';
export { writeDataset, type WriteReport } from './write.js';
