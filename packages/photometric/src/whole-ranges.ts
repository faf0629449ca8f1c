import type { Random } from '@maskline/core';
import { badOption, expectRange, type Range } from '@maskline/core/plugin';
import { MAX_WINDOW } from '@maskline/pixels';

export function expectWholeRange(stage: string, option: string, range: Range, min: number, max: number): void {
  expectRange(stage, option, range, min, max);
  if (!range.every(Number.isInteger)) throw badOption(stage, option, '[low, high] with integers', range);
}

/** Both ends are included. A range of one value uses no draw. */
export function drawWhole([low, high]: Range, random: Random): number {
  return low === high ? low : random.integer(low, high);
}

export function expectOddSizes(stage: string, sizes: Range): void {
  expectRange(stage, 'size', sizes, 1, MAX_WINDOW);
  if (sizes.some((size) => size % 2 !== 1)) throw badOption(stage, 'size', '[low, high] with odd integers', sizes);
}

export function drawOddSize([low, high]: Range, random: Random): number {
  return low + 2 * drawWhole([0, (high - low) / 2], random);
}
