// For those who write a loader or a collator.
export type { Allocate, BatchCost, CompactBatch } from '../batch.js';
export { createContext } from '../context.js';
export { deserializeError, serializeError } from '../errors.js';
export type { SerializedError } from '../errors.js';
export type { CachedPicture, PictureCache, PictureMemory, RecentPictures } from '../picture-memory.js';
export { createRandom } from '../random.js';
export { mergeTally } from '../tally.js';
export { allInOrder } from './all-in-order.js';
export { createBufferPool, releasable } from './buffer-pool.js';
export type { BufferPool, NamedBuffers } from './buffer-pool.js';
export { clearBytes, describeBytes, freeBuffer } from './bytes.js';
export { NAMED_KEYS } from './named-keys.js';
export { isSystemFault, retrySystemFaults, systemFault } from './system-faults.js';
export { infoOf } from '../class-counts.js';
export { imageRuns, renderedLayer } from '../footprint.js';
export { warpLabels } from '../warp-labels.js';
export type { WatchedTally, Watcher } from '../watcher.js';
export { writing } from './writing.js';
