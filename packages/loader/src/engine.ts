// For programs that drive the loader's parts themselves.
export { loadPipeline } from './slots/load-pipeline.js';
