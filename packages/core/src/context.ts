import { infoOf } from './class-counts.js';
import { MasklineError } from './errors.js';
import type { Context, Sample } from './model.js';
import type { Random } from './random.js';
import { createTally } from './tally.js';

/** If `partners` is a dataset, `dataset` tells of it. */
export function createContext(fields: Partial<Context> = {}): Context {
  const tally = fields.tally ?? createTally();
  const dataset = infoOf(fields.partners);
  const known = dataset && { dataset };
  return { epoch: 0, slot: 0, attempt: 0, path: [], visits: new Map(), evaluation: false, ...known, ...fields, tally };
}

export function fork(context: Context, branch: number): Context {
  return { ...context, path: [...context.path, branch] };
}

/**
 * Another sample of the dataset, untransformed, with randomness of its own and this sample's tally.
 * In a loader that skips bad data, a partner that turns out bad, even at its decode, is replaced.
 * A `recent` one is among the images just before this slot in a loader's training order. Elsewhere it may be any.
 * A tile's partner is always recent, since any other would cost the decode of a large image.
 */
export async function drawPartner(
  { context, source }: Sample,
  random: Random,
  among: 'dataset' | 'recent' = 'dataset',
): Promise<Sample> {
  const { partners } = context;
  if (!partners?.length) {
    const reason = 'there is no dataset to draw a partner from; use a loader, or seeded(seed, { partners: dataset })';
    throw new MasklineError('NO_PARTNERS', reason, { kind: 'usage' });
  }
  // Callers in JavaScript may give a context alone.
  const recent = (among === 'recent' || source?.window !== undefined) && (await partners.recent?.());
  const index = recent ? random.pick(recent) : random.integer(0, partners.length - 1);
  // Negative, so that it never equals the index of a view.
  const branch = -random.integer(1, 2 ** 48);
  const partner = await (partners.getOrReplace ? partners.getOrReplace(index) : partners.get(index));
  return { ...partner, context: fork(context, branch) };
}
