import { fork } from './context.js';
import type { Context } from './model.js';

/**
 * Gives the function that tells a stream's copies of one sample apart, such as those of `mergeMap((x) => [x, x])`.
 * The first keeps its context, and each later one gets randomness of its own.
 */
export function copyForker(name: string): (context: Context) => Context {
  // Every sample gets a list of its own when it is seeded or forked, and its copies share that list.
  const arrivals = new WeakMap<Context['path'], Map<string, number>>();
  return (context) => {
    const { seed, epoch, slot, attempt, path, visits } = context;
    const position = `${seed} ${epoch} ${slot} ${attempt} ${visits.get(name) ?? 0}`;
    const counts = arrivals.get(path) ?? new Map<string, number>();
    const earlier = counts.get(position) ?? 0;
    arrivals.set(path, counts.set(position, earlier + 1));
    if (earlier === 0) return context;
    // No view or partner has a branch with a half, and copies that are made further on have come further.
    const steps = [...visits.values()].reduce((sum, times) => sum + times, 0);
    return fork(fork(context, steps + 0.5), earlier);
  };
}
