import { badOption, expectRange } from '../options.js';
import type { Random } from '../random.js';

export type Range = readonly [low: number, high: number];

/** Expects `[low, high]`, in order, above 0 and at most `max`. */
export function expectPositiveRange(stage: string, option: string, range: Range, max = Infinity): void {
  expectRange(stage, option, range, 0, max);
  if (range[0] === 0) throw badOption(stage, option, '[low, high] with numbers above 0', range);
}

/** Draws uniformly. A range of one value uses no draw, so a fixed transform needs no seed. */
export function drawFrom([low, high]: Range, random: Random): number {
  return low === high ? low : random.between(low, high);
}
