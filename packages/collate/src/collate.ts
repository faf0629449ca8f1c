import { type Batch, expectInteger, type Sample } from '@maskline/core';
import { allInOrder, createBufferPool, releasable } from '@maskline/core/engine';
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
          const prepared = await allInOrder(group.map((sample) => batches.prepare(sample)));
          return releasable(await batches.assemble(prepared, pool.allocate), pool.recycle);
        }),
      );
    });
}
