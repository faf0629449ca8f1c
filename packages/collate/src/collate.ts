import { type Batch, createBufferPool, expectInteger, releasable, type Sample } from '@maskline/core';
import { bufferCount, concatMap, defer, type OperatorFunction } from 'rxjs';
import { collator } from './collator.js';
import type { CollatorOptions } from './options.js';

export interface CollateOptions extends Omit<CollatorOptions, 'groupByAspect'> {
  /** Samples in a batch. The last batch may be short. */
  readonly batchSize: number;
}

/**
 * Batches a plain stream, in order. Nothing here waits for the subscriber:
 * to feed a slow consumer from a large dataset, use a loader.
 */
export function collate({ batchSize, ...options }: CollateOptions): OperatorFunction<Sample, Batch> {
  expectInteger('collate', 'batchSize', batchSize, 1);
  const batches = collator(options);
  return (samples) =>
    defer(() => {
      const pool = createBufferPool();
      return samples.pipe(
        bufferCount(batchSize),
        concatMap(async (group) => {
          // All settle first, so that the first bad sample is reported and not the quickest.
          const results = await Promise.allSettled(group.map((sample) => batches.prepare(sample)));
          const prepared = results.map((result) => {
            if (result.status === 'rejected') throw result.reason;
            return result.value;
          });
          return releasable(await batches.assemble(prepared, pool.allocate), pool.recycle);
        }),
      );
    });
}
