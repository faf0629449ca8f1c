import { badOption, expectRange, type Random } from '@maskline/core';

export type Range = readonly [low: number, high: number];

/** Past this, a gain turns every level above 0 white. */
export const MAX_GAIN = 255;

/** Refuses a bare number, as in `brightness(0.4)`, which would otherwise be read as no options. */
export function optionsOf<Options>(stage: string, options: Options): Options {
  if (typeof options === 'object' && options !== null && !Array.isArray(options)) return options;
  throw badOption(stage, 'options', 'an object', options);
}

export function expectPositiveRange(stage: string, option: string, range: Range, max: number): void {
  expectRange(stage, option, range, 0, max);
  if (range[0] === 0) throw badOption(stage, option, '[low, high] with numbers above 0', range);
}

/** A range of one value uses no draw, so a fixed transform needs no seed. */
export function drawFrom([low, high]: Range, random: Random): number {
  return low === high ? low : random.between(low, high);
}
