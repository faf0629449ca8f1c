import { definePipeline } from '@maskline/core';
import { identity } from 'rxjs';
import { toyCollator } from './toy-pipeline.js';

/** Gives its cost, and counts each batch in the first sample's `fields.counter`. The image `large` takes ten times more. */
function meteredCollator({ bytes, large } = {}) {
  const bytesOf = ([{ source }]) => (source.imageId === large ? 10 * bytes : bytes);
  return {
    ...toyCollator(),
    with: meteredCollator,
    measure: (samples) => ({ bytes: bytesOf(samples), cause: 'one toy', remedy: 'a smaller toy', place: {} }),
    assemble(samples, allocate) {
      Atomics.add(samples[0].fields.counter, 0, 1);
      return toyCollator({ bytes: bytesOf(samples) }).assemble(samples, allocate);
    },
  };
}

export default definePipeline(() => ({ transforms: identity, collate: meteredCollator() }));
