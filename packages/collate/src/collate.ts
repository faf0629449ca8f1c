import { type Batch, expectInteger, type Sample } from '@maskline/core';
import { allInOrder, createBufferPool, releasable } from '@maskline/core/engine';
import { bufferCount, concatMap, defer, type OperatorFunction } from 'rxjs';
import { collator } from './collator.js';
import type { CollatorOptions } from './options.js';

export interface CollateOptions extends Omit<CollatorOptions, 'groupByAspect'> {
  /** Samples in a batch. The last batch may be short. */
  readonly batchSize: number;
}

type MakeBatch = (samples: readonly Sample[]) => Promise<Batch>;

/** Checks the options. Each pass over a stream calls the result once, and so has its own pool of buffers. */
export function batchMaker(stage: string, { batchSize, ...options }: CollateOptions): () => MakeBatch {
  expectInteger(stage, 'batchSize', batchSize, 1);
  const batches = collator(options);
  return () => {
    const pool = createBufferPool();
    return async (samples) => {
      const prepared = await allInOrder(samples.map((sample) => batches.prepare(sample)));
      return releasable(await batches.assemble(prepared, pool.allocate), pool.recycle);
    };
  };
}

/**
 * Batches a plain stream, in order. Nothing here waits for the subscriber:
 * to feed a slow consumer, use `toBatches` or a loader.
 */
export function collate(options: CollateOptions): OperatorFunction<Sample, Batch> {
  const start = batchMaker('collate', options);
  return (samples) => defer(() => samples.pipe(bufferCount(options.batchSize), concatMap(start())));
}
