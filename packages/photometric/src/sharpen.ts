import type { RawPicture, Transform } from '@maskline/core';
import { drawFrom, expectBetween, expectNoOtherOptions } from '@maskline/core/plugin';
import { expectOneOf, expectRange, optionsOf, type Range } from '@maskline/core/plugin';
import { expectWindowSize, gaussianBlur, mapPixels, sparseFilter } from '@maskline/pixels';
import { byChance } from './by-chance.js';

export interface SharpenOptions {
  /** How much of the effect shows, from 0 to 1. Default 0.2 to 0.5. */
  readonly amount?: Range;
  /** `kernel` adds each pixel's difference from its eight neighbours, `gaussian` that from a blur. Default `kernel`. */
  readonly method?: 'kernel' | 'gaussian';
  /** For `kernel`: the effect's gain on flat areas, where 1 keeps their brightness. Default 0.5 to 1. */
  readonly lightness?: Range;
  /** For `gaussian`: the side of the blur's kernel, odd, up to 255. Default 5. */
  readonly size?: number;
  /** For `gaussian`: the blur's width in pixels. Default 1. */
  readonly sigma?: number;
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

const NAME = 'sharpen';

const SQUARE = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => [x, y] as const));

/** Strengthens edges. It renders the sample at its current size, so put it after shrinking. */
export function sharpen(options: SharpenOptions = {}): Transform {
  const {
    amount: amounts = [0.2, 0.5],
    method = 'kernel',
    lightness = [0.5, 1],
    size = 5,
    sigma = 1,
    probability = 1,
    ...unknown
  } = optionsOf(NAME, options);
  expectNoOtherOptions(NAME, unknown);
  expectRange(NAME, 'amount', amounts, 0, 1);
  expectOneOf(NAME, 'method', method, ['kernel', 'gaussian']);
  expectRange(NAME, 'lightness', lightness, 0, 255);
  expectWindowSize(NAME, size);
  expectBetween(NAME, 'sigma', sigma, 0.01, Infinity);
  return byChance(NAME, probability, (sample, random) =>
    mapPixels(sample, (picture) => {
      const amount = drawFrom(amounts, random);
      if (method === 'gaussian') return pushAway(picture, gaussianBlur(picture, { size, sigma }), amount);
      const centerWeight = 1 - amount + amount * (SQUARE.length + drawFrom(lightness, random));
      return sparseFilter(picture, { taps: SQUARE, weight: -amount, centerWeight, inPlace: true });
    }),
  );
}

/** An unsharp mask, in place. */
function pushAway(picture: RawPicture, { data: blurred }: RawPicture, amount: number): RawPicture {
  const { data } = picture;
  const levels = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  for (let i = 0; i < levels.length; i++) levels[i] += amount * (levels[i] - blurred[i]);
  return picture;
}
