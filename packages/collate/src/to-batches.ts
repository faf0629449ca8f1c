import { type Batch, badOption, type Sample } from '@maskline/core';
import { isObservable, type Observable } from 'rxjs';
import { batchMaker, type CollateOptions } from './collate.js';

type Samples = Observable<Sample> | Iterable<Sample> | AsyncIterable<Sample>;

/**
 * Batches a plain stream for a `for await` loop. A batch is made only when the loop asks for it, so a slow model never
 * has others waiting. An iterable is read no further than that; an Observable's samples queue up, as descriptions.
 */
export function toBatches(samples: Samples, options: CollateOptions): AsyncIterable<Batch> {
  const given = Object(samples) as object;
  if (!isObservable(given) && !(Symbol.iterator in given) && !(Symbol.asyncIterator in given)) {
    throw badOption('toBatches', 'the samples', 'an Observable or an iterable', Object.keys(given));
  }
  const start = batchMaker('toBatches', options);
  return {
    async *[Symbol.asyncIterator]() {
      const make = start();
      const group: Sample[] = [];
      for await (const sample of isObservable(samples) ? queued(samples) : samples) {
        if (group.push(sample) === options.batchSize) yield await make(group.splice(0));
      }
      if (group.length > 0) yield await make(group);
    },
  };
}

/** An error comes after the values that were emitted before it. Leaving the loop unsubscribes. */
async function* queued<Value>(source: Observable<Value>): AsyncGenerator<Value> {
  let queue: Value[] = [];
  let end: (() => void) | undefined;
  let wake = (): void => undefined;
  const endWith = (last: () => void): void => {
    end = last;
    wake();
  };
  const subscription = source.subscribe({
    next(value) {
      queue.push(value);
      wake();
    },
    error: (error: unknown) =>
      endWith(() => {
        throw error;
      }),
    complete: () => endWith(() => undefined),
  });
  try {
    while (queue.length > 0 || !end) {
      if (queue.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      // Taken from the back, so that a value is let go of at once and in constant time.
      const ready = queue.reverse();
      queue = [];
      while (ready.length > 0) yield ready.pop()!;
    }
    end();
  } finally {
    subscription.unsubscribe();
  }
}
