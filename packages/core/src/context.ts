import { map } from 'rxjs';
import { MasklineError } from './errors.js';
import { expectInteger, expectNoOtherOptions } from './options.js';
import type { PictureMemory } from './picture-memory.js';
import type { Random } from './random.js';
import type { Sample } from './sample.js';
import { createTally, type Tally } from './tally.js';
import type { Transform } from './transform.js';

/** Where a sample stands in a run. All its randomness is a function of this. */
export interface Context {
  /** Absent until a loader or `seeded` sets it; a random draw is then refused. */
  readonly seed?: number;
  readonly epoch: number;
  /** The position in the epoch, counted across all ranks. */
  readonly slot: number;
  /** How many substitutes the slot has needed. */
  readonly attempt: number;
  /** The sample's index at each point where one sample became several. */
  readonly path: readonly number[];
  /** How often each transform's name has been visited. */
  readonly visits: ReadonlyMap<string, number>;
  /** In evaluation nothing is skipped or substituted. */
  readonly evaluation: boolean;
  readonly tally: Tally;
  /** Where `drawPartner` draws from. A dataset is one. */
  readonly partners?: { readonly length: number; get(index: number): Sample | Promise<Sample> };
  /** A loader's bound and cache for decoded pictures. */
  readonly pictures?: PictureMemory;
}

export function createContext(fields: Partial<Context> = {}): Context {
  const tally = fields.tally ?? createTally();
  return { epoch: 0, slot: 0, attempt: 0, path: [], visits: new Map(), evaluation: false, ...fields, tally };
}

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

export function fork(context: Context, branch: number): Context {
  return { ...context, path: [...context.path, branch] };
}

/** Another sample of the dataset, untransformed, with randomness of its own and this sample's tally. */
export async function drawPartner({ context }: Sample, random: Random): Promise<Sample> {
  const { partners } = context;
  if (!partners?.length) {
    const reason = 'there is no dataset to draw a partner from; use a loader, or seeded(seed, { partners: dataset })';
    throw new MasklineError('NO_PARTNERS', reason, { kind: 'usage' });
  }
  const index = random.integer(0, partners.length - 1);
  // Negative, so that it never equals the index of a view.
  const branch = -random.integer(1, 2 ** 48);
  return { ...(await partners.get(index)), context: fork(context, branch) };
}
