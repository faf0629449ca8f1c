import type { RawPicture, Transform } from '@maskline/core';
import { expectNoOtherOptions, optionsOf, type Range } from '@maskline/core/plugin';
import { mapPixels, type SquareFilterOptions } from '@maskline/pixels';
import { byChance } from './by-chance.js';
import { drawOddSize, expectOddSizes } from './whole-ranges.js';

export interface SquareBlurOptions {
  /** The square's side is one of the odd numbers in this range, up to 255. Default 3 to 7. */
  readonly size?: Range;
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

type Filter = (picture: RawPicture, options: SquareFilterOptions) => RawPicture | Promise<RawPicture>;

export function squareBlur(name: string, options: SquareBlurOptions, filter: Filter): Transform {
  const { size = [3, 7], probability = 1, ...unknown } = optionsOf(name, options);
  expectNoOtherOptions(name, unknown);
  expectOddSizes(name, size);
  return byChance(name, probability, (sample, random) =>
    mapPixels(sample, (picture) => filter(picture, { size: drawOddSize(size, random), inPlace: true })),
  );
}
