export { letterbox, type LetterboxOptions } from './letterbox.js';
export type { MaskData, MaskStack } from './mask-stack.js';
export { pad, type PadOptions } from './pad.js';
export { resize, type ResizeOptions } from './resize.js';
export { type MaskChunk, resizeMasks, resizeMasksInChunks, type ResizeMasksOptions } from './resize-masks.js';
export { resizePerBatch, type ResizePerBatchOptions } from './resize-per-batch.js';
export { resizeShortestEdge, type ResizeShortestEdgeOptions } from './resize-shortest-edge.js';
