import { transform, type Transform } from '@maskline/core';
import { badOption, drawFrom, expectBetween, expectInteger, expectNoOtherOptions } from '@maskline/core/plugin';
import { expectNotNormalized, expectRange, optionsOf } from '@maskline/core/plugin';
import type { Range } from '@maskline/core/plugin';
import { gaussianBlur, mapPixels } from '@maskline/pixels';
import { MAX_SIZE } from './whole-ranges.js';

export interface BlurOptions {
  /** In pixels of the sample's current size, from 0.01 to 42. Default 0.1 to 2. */
  readonly sigma?: Range;
  /** The kernel's side: odd, up to 255. By default it reaches three sigmas each way. */
  readonly size?: number;
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

/** The widest bell that the largest kernel holds. */
const MAX_SIGMA = 42;

/** A Gaussian blur with reflected edges. It renders the sample at its current size, so put it after shrinking. */
export function blur(options: BlurOptions = {}): Transform {
  const { sigma: sigmas = [0.1, 2], size, probability = 1, ...unknown } = optionsOf('blur', options);
  expectNoOtherOptions('blur', unknown);
  expectRange('blur', 'sigma', sigmas, 0.01, MAX_SIGMA);
  expectBetween('blur', 'probability', probability, 0, 1);
  if (size !== undefined) {
    expectInteger('blur', 'size', size, 1, MAX_SIZE);
    if (size % 2 === 0) throw badOption('blur', 'size', 'odd', size);
  }
  return transform('blur', (sample, random) => {
    expectNotNormalized(sample);
    if (!random.chance(probability)) return sample;
    const sigma = drawFrom(sigmas, random);
    return mapPixels(sample, (picture) => gaussianBlur(picture, { sigma, size: size ?? 2 * Math.ceil(3 * sigma) + 1 }));
  });
}
