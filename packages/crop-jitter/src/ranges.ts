import { badOption, expectRange, type Random } from '@maskline/core';

export type Range = readonly [low: number, high: number];

export function expectPositiveRange(stage: string, option: string, range: Range): void {
  expectRange(stage, option, range, 0, Infinity);
  if (range[0] === 0) throw badOption(stage, option, '[low, high] with numbers above 0', range);
}

/** A range of one value uses no draw, so a fixed transform needs no seed. */
export function drawFrom([low, high]: Range, random: Random): number {
  return low === high ? low : random.between(low, high);
}
