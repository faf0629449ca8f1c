import { createRandom, MasklineError } from '@maskline/core';
import type { Groups } from './groups.js';
import type { Settings } from '../options.js';
import { recentWindow } from './recent-window.js';
import { repeatedLength, repeatFactors, repeatMembers } from './repeat-factors.js';
import type { TiledImages } from './tiles.js';

/** What goes into one batch. */
export interface BatchPlan {
  readonly epoch: number;
  /** The group that substitutes come from. */
  readonly group: number;
  /** For each slot, its position in the epoch across all ranks, and the dataset index that it tries first. */
  readonly slots: readonly { readonly slot: number; readonly index: number }[];
  /** In training: the indices of this rank's last slots before the batch, oldest first. See `recentWindow`. */
  readonly earlier?: readonly number[];
  /** For tiles in training: the indices before the batch in its group's order, whose images are decoded already. */
  readonly nearby?: readonly number[];
}

/** A pure function from a step to this rank's batch. */
export interface Schedule {
  /** The same on every rank. */
  readonly stepsPerEpoch: number;
  /** This rank's. In evaluation it may have nothing for an epoch's last steps. */
  readonly batchesPerEpoch: number;
  plan(epoch: number, batch: number): BatchPlan;
}

export function createSchedule(settings: Settings, groups: Groups, tiles?: TiledImages): Schedule {
  if (!settings.evaluation) return trainingSchedule(settings, groups, tiles);
  return tiles ? tiledEvaluationSchedule(settings, tiles) : evaluationSchedule(settings);
}

function tiledEvaluationSchedule({ batchSize, rank, worldSize }: Settings, tiles: TiledImages): Schedule {
  const ranks = tiles.deal(worldSize);
  const batchCounts = ranks.map(({ length }) => Math.ceil(length / batchSize));
  const own = ranks[rank];
  return {
    stepsPerEpoch: Math.max(...batchCounts),
    batchesPerEpoch: batchCounts[rank],
    plan(epoch, batch) {
      const indices = own.slice(batch * batchSize, (batch + 1) * batchSize);
      return { epoch, group: 0, slots: indices.map((index) => ({ slot: index, index })) };
    },
  };
}

/** Images are dealt to the ranks in turn. */
function evaluationSchedule({ dataset: { length }, batchSize, rank, worldSize }: Settings): Schedule {
  const own = Math.max(Math.ceil((length - rank) / worldSize), 0);
  return {
    stepsPerEpoch: Math.ceil(length / (batchSize * worldSize)),
    batchesPerEpoch: Math.ceil(own / batchSize),
    plan(epoch, batch) {
      const first = batch * batchSize;
      const indices = Array.from(
        { length: Math.min(batchSize, own - first) },
        (_, i) => (first + i) * worldSize + rank,
      );
      return { epoch, group: 0, slots: indices.map((index) => ({ slot: index, index })) };
    },
  };
}

/** A batch as a stretch of its group's order, which wraps round. */
interface Stretch {
  readonly group: number;
  readonly order: readonly number[];
  readonly start: number;
}

/** Full batches are dealt to the ranks in turn. Of tiles, each rank takes one run, so that few images go to two. */
function trainingSchedule(settings: Settings, groups: Groups, tiles?: TiledImages): Schedule {
  const { dataset, batchSize, rank, worldSize, seed, shuffle, repeatThreshold } = settings;
  const repeats = repeatThreshold > 0 ? repeatFactors(dataset, repeatThreshold) : undefined;
  const factors = tiles ? tiles.factors(repeats) : repeats;
  const lengths = groups.map((members) => (factors ? repeatedLength(members, factors) : members.length));
  const batchCounts = lengths.map((length) => Math.ceil(length / batchSize));
  const needed = batchCounts.reduce((sum, batches) => sum + batches);
  if (needed === 0) {
    const reason = 'no tile has an instance, and no empty one is kept; keep a larger share of the empty tiles';
    throw new MasklineError('NO_USABLE_SAMPLE', reason, { stage: 'loader', kind: 'usage' });
  }
  const stepsPerEpoch = Math.ceil(needed / worldSize);
  batchCounts[lengths.indexOf(Math.max(...lengths))] += stepsPerEpoch * worldSize - needed;

  function layOut(epoch: number): Stretch[] {
    const stretches = groups.flatMap((members, group) => {
      const random = createRandom('loader order', seed, epoch, group);
      const listed = factors ? repeatMembers(members, factors, random) : [...members];
      const order = shuffle ? (tiles?.shuffle(listed, random) ?? random.shuffle(listed)) : listed;
      return Array.from({ length: batchCounts[group] }, (_, batch) => ({ group, order, start: batch * batchSize }));
    });
    if (!shuffle || groups.length === 1) return stretches;
    const mixed = createRandom('loader groups', seed, epoch).shuffle(stretches);
    if (!tiles) return mixed;
    // The groups take turns at random, but each goes through its order from start to end.
    const taken = groups.map(() => 0);
    return mixed.map((stretch) => ({ ...stretch, start: batchSize * taken[stretch.group]++ }));
  }

  const stretchAt = (stretches: readonly Stretch[], batch: number): Stretch =>
    stretches[tiles ? rank * stepsPerEpoch + batch : batch * worldSize + rank];

  const window = recentWindow(batchSize);
  const ownSlots = stepsPerEpoch * batchSize;

  /** The index at a place among this rank's slots of an epoch. Places before the first count from the end. */
  function indexAt(stretches: readonly Stretch[], place: number): number {
    const own = ((place % ownSlots) + ownSlots) % ownSlots;
    const { order, start } = stretchAt(stretches, Math.floor(own / batchSize));
    return order[(start + (own % batchSize)) % order.length];
  }

  let latest: { epoch: number; stretches: Stretch[]; leadIn?: number[] } | undefined;

  function stretchesOf(epoch: number): Stretch[] {
    return latest?.epoch === epoch ? latest.stretches : layOut(epoch);
  }

  /** The end of the epoch before. The first epoch takes its own, so that no image is drawn more often than another. */
  function leadInTo(epoch: number): number[] {
    const stretches = stretchesOf(Math.max(epoch - 1, 0));
    return Array.from({ length: window }, (_, i) => indexAt(stretches, i - window));
  }

  return {
    stepsPerEpoch,
    batchesPerEpoch: stepsPerEpoch,
    plan(epoch, batch) {
      if (latest?.epoch !== epoch) {
        // While the last epoch's order is at hand.
        const leadIn = latest?.epoch === epoch - 1 ? leadInTo(epoch) : undefined;
        latest = { epoch, stretches: layOut(epoch), leadIn };
      }
      const { stretches } = latest;
      const position = batch * worldSize + rank;
      const first = batch * batchSize;
      const leadIn = first < window ? (latest.leadIn ??= leadInTo(epoch)).slice(first) : [];
      const since = Array.from({ length: window - leadIn.length }, (_, i) =>
        indexAt(stretches, Math.max(first - window, 0) + i),
      );
      const slots = Array.from({ length: batchSize }, (_, i) => ({
        slot: position * batchSize + i,
        index: indexAt(stretches, first + i),
      }));
      const { group, order, start } = stretchAt(stretches, batch);
      const nearby = tiles && Array.from({ length: window }, (_, i) => order.at((start - 1 - i) % order.length)!);
      return { epoch, group, slots, earlier: [...leadIn, ...since], ...(nearby && { nearby }) };
    },
  };
}
