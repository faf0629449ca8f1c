export { collate } from './collate.js';
export type { CollateOptions } from './collate.js';
export { collator } from './collator.js';
export { COLLATOR_DEFAULTS } from './options.js';
export type { CollatorOptions } from './options.js';
export { padInstances } from './pad-instances.js';
export type { PaddedInstances } from './pad-instances.js';
export { skipEmpty } from './skip-empty.js';
export { toBatches } from './to-batches.js';
