// For programs that carry batches to another process, or need samples where a loader gives batches.
export { createLoaderFor } from './loader.js';
export type { ServingLoader } from './loader.js';
export type { SharedFile, SystemMemory } from './memory/segments.js';
export type { Consumer } from './options.js';
export type { FileBatch } from './run.js';
export { loadPipeline } from './slots/load-pipeline.js';
export { runSlot } from './slots/run-slot.js';
export type { SlotJob, SlotResult, SlotTry } from './slots/run-slot.js';
export { writeWhole } from './write-file.js';
export { writing } from '@maskline/core/engine';
