import { map } from 'rxjs';
import { createContext } from './context.js';
import type { Context } from './model.js';
import { expectInteger, expectNoOtherOptions } from './options.js';
import type { Transform } from './transform.js';

export type SeededOptions = Partial<Pick<Context, 'epoch' | 'evaluation' | 'tally' | 'partners'>>;

/** Gives each sample of a plain stream its own randomness, by position. A loader does this itself. */
export function seeded(seed: number, options: SeededOptions = {}): Transform {
  const { epoch = 0, evaluation = false, tally, partners, ...unknown } = options;
  expectNoOtherOptions('seeded', unknown);
  expectInteger('seeded', 'seed', seed, 0);
  expectInteger('seeded', 'epoch', epoch, 0);
  return map((sample, slot) => ({
    ...sample,
    context: createContext({ seed, epoch, slot, evaluation, tally, partners }),
  }));
}
