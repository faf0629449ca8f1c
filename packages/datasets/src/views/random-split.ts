import { type Dataset, MasklineError } from '@maskline/core';
import { createRandom } from '@maskline/core/engine';
import { badOption, expectInteger, expectNoOtherOptions, optionsOf } from '@maskline/core/plugin';
import { subset } from './subset.js';
import { type DatasetView, expectDataset, isView, originOf } from './view.js';

const STAGE = 'randomSplit';

/** Shares and remainders count to this precision, so that 0.1 + 0.2 + 0.7 is 1 and a tie is a tie. */
const PRECISION = 1e6;

export interface RandomSplitOptions {
  /** With the dataset's length, it decides the parts, in every release. Default 0. */
  readonly seed?: number;
}

/**
 * Deals each image to exactly one part. `shares` are fractions that add up to 1, or numbers of images that add up to
 * the dataset's length. Each part keeps the dataset's order.
 */
export function randomSplit<Part extends Dataset>(
  dataset: Part,
  shares: readonly number[],
  options: RandomSplitOptions = {},
): DatasetView<Part>[] {
  const { seed = 0, ...unknown } = optionsOf(STAGE, options);
  expectNoOtherOptions(STAGE, unknown);
  expectDataset(STAGE, 'the dataset', dataset);
  expectInteger(STAGE, 'seed', seed, 0);
  const sizes = sizesOf(shares, dataset.length);
  if (isView(dataset)) expectNoRepeats(dataset);
  return deal(sizes, seed).map((hand) => subset(dataset, Float64Array.from(hand).sort()));
}

/** The indices of each part, in the order that they were dealt. */
export function deal(sizes: readonly number[], seed: number): number[][] {
  const order = createRandom(STAGE, seed).shuffle(Array.from({ length: sumOf(sizes) }, (_, index) => index));
  return sizes.map((size) => order.splice(0, size));
}

const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** Rounds down, then gives the images that are left to the largest remainders, the earlier part first. */
export function sizesOf(
  shares: readonly number[],
  length: number,
  stage = STAGE,
  option = 'shares',
): readonly number[] {
  const given: unknown = shares;
  const total = Array.isArray(given) && [...shares].every((n) => Number.isFinite(n) && n > 0) ? sumOf(shares) : NaN;
  if (total === length && shares.every(Number.isInteger) && length > 0) return shares;
  if (Math.round(total * PRECISION) !== PRECISION) {
    const expected = `positive fractions that add up to 1, or numbers of images that add up to ${length}`;
    throw badOption(stage, option, expected, shares);
  }
  const quotas = shares.map((share) => Math.round((share / total) * length * PRECISION));
  const sizes = quotas.map((quota) => Math.floor(quota / PRECISION));
  const byRemainder = [...quotas.keys()].sort((a, b) => (quotas[b] % PRECISION) - (quotas[a] % PRECISION));
  for (const part of byRemainder.slice(0, length - sumOf(sizes))) sizes[part]++;
  if (!sizes.includes(0)) return sizes;
  const expected = `large enough for an image each (${length} images give ${sizes.join(', ')})`;
  throw badOption(stage, option, expected, shares);
}

function expectNoRepeats(view: Dataset): void {
  const seen = new Set<string>();
  for (let index = 0; index < view.length; index++) {
    if (seen.add(originOf(view, index)).size > index) continue;
    const { file, imageId } = view.summary?.(index) ?? {};
    const reason = `the image at index ${index} is in the dataset more than once, so it could land in two parts; split first, then tile, weight or repeat`;
    throw new MasklineError('SPLIT_WOULD_LEAK', reason, { stage: STAGE, kind: 'usage', file, imageId });
  }
}
