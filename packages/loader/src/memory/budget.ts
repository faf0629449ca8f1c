import { badOption, MasklineError } from '@maskline/core';
import { type BatchCost, describeBytes } from '@maskline/core/engine';
import { recentWindow } from '../order/recent-window.js';
import type { TiledImages } from '../order/tiles.js';
import type { MachineShare } from './machine.js';
import { MOST_RECENT_BYTES } from './recent-table.js';

const MIB = 2 ** 20;
const LARGEST_DEFAULT = 4096 * MIB;

/** The model, Python and the system's file cache need the rest. */
const DEFAULT_SHARE = 1 / 4;

/** With less, a worker's own heap and its share of the pictures would leave no room for its batches. */
const LEAST_FOR_A_WORKER = 128 * MIB;

const PICTURES_SHARE = 1 / 4;

/** Of the pictures' share. Threads then hold few pictures of their own. */
const RECENT_SHARE = 3 / 4;

/** Two batches of mosaics of COCO-sized images. Holding more gains nothing. */
const MOST_PICTURES_A_THREAD = 192 * MIB;

/** The most that the images of tiles take. It comes out of the batches' share. */
const TILED_SHARE = 1 / 2;

export const defaultBudget = ({ bytes }: MachineShare): number =>
  Math.floor(Math.min(bytes * DEFAULT_SHARE, LARGEST_DEFAULT));

export const defaultWorkers = ({ cores }: MachineShare, budget: number): number =>
  Math.max(Math.min(cores, Math.floor(budget / LEAST_FOR_A_WORKER)), 1);

export interface BudgetRequest {
  /** The user's, if there is one. */
  readonly memoryBudget?: number;
  readonly machine: MachineShare;
  readonly workers: number;
  readonly prefetch?: number;
  readonly tiles?: TiledImages['demand'];
}

/** A budget in its parts, in bytes. */
export interface Budget {
  readonly cache: number;
  /** For each thread that makes batches. */
  readonly pictures: number;
  /** Once a mix draws recent partners: what all threads share for those, and what takes the place of `pictures`. */
  readonly recent: number;
  readonly picturesBesideRecent: number;
  /** For a tiled dataset, whose images are always kept in `recent`. */
  readonly tiled?: { readonly poolImages: number; readonly shortage?: string };
  readonly batches: number;
  /** A batch, or one sample's pictures, past this is refused. Infinite unless the user gave the budget. */
  readonly limit: number;
}

export function divideBudget(request: BudgetRequest, cacheBytes = 0): Budget {
  const { memoryBudget, machine, workers, prefetch, tiles } = request;
  const given = memoryBudget !== undefined;
  if (given && cacheBytes >= memoryBudget) {
    throw badOption(
      'loader',
      'cacheBytes',
      `less than the \`memoryBudget\` of ${memoryBudget}, which covers it`,
      cacheBytes,
    );
  }
  // A cache or a prefetch that the user asked for wins over a budget that the user did not.
  const rest = given ? memoryBudget - cacheBytes : defaultBudget(machine);
  const threads = Math.max(workers, 1);
  const pictures = Math.floor(Math.min((rest * PICTURES_SHARE) / threads, MOST_PICTURES_A_THREAD));
  const recent = Math.floor(threads * pictures * RECENT_SHARE);
  const budget = {
    cache: Math.min(cacheBytes, machine.totalBytes),
    pictures,
    recent,
    picturesBesideRecent: Math.floor(pictures * (1 - RECENT_SHARE)),
    batches: given || prefetch === undefined ? rest - threads * pictures : Infinity,
    limit: given ? rest : Infinity,
  };
  return tiles ? withTiledImages(budget, tiles, threads, Math.floor(rest * TILED_SHARE)) : budget;
}

/** Where one pool ends and the next begins, both are needed, and each thread may be an image further on. */
function withTiledImages(budget: Budget, demand: TiledImages['demand'], threads: number, most: number): Budget {
  const { imageBytes, poolBytes, poolImages } = demand;
  const recent = Math.min(2 * poolBytes + threads * imageBytes + MIB, most, MOST_RECENT_BYTES);
  const wayOut = poolBytes > imageBytes ? ', or shuffle a smaller pool of images together' : '';
  const shortage =
    `the images whose tiles are under way take up to ${describeBytes(poolBytes)}, but the budget leaves them ` +
    `${describeBytes(recent)}, so they may be decoded for each batch; set a higher \`memoryBudget\`${wayOut}`;
  return {
    ...budget,
    recent,
    picturesBesideRecent: budget.pictures,
    tiled: { poolImages, ...(recent < poolBytes && { shortage }) },
    batches: budget.batches - recent,
  };
}

/**
 * The most recent pictures that are kept: the window, and those of the two batches that each thread has under way.
 * Two threads keep no more than 8 batches' worth, or 1,000.
 */
export function recentCapacity({ batchSize, workers }: { batchSize: number; workers: number }): number {
  const threads = Math.max(workers, 1);
  return Math.min(recentWindow(batchSize) + 2 * threads * batchSize, 1000 * Math.ceil(threads / 2));
}

export function expectWithin(limit: number, { bytes, cause, remedy, place }: BatchCost): void {
  if (bytes <= limit) return;
  const reason =
    `a batch with ${cause} takes ${describeBytes(bytes)}, but the budget leaves it ${describeBytes(limit)}; ` +
    `use ${remedy}, a lower \`batchSize\`, or a higher \`memoryBudget\``;
  throw new MasklineError('OVER_BUDGET', reason, {
    stage: 'loader',
    ...place,
    expected: limit,
    actual: bytes,
    kind: 'run',
  });
}
