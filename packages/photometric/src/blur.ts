import type { Transform } from '@maskline/core';
import { drawFrom, expectNoOtherOptions, expectRange, optionsOf, type Range } from '@maskline/core/plugin';
import { expectWindowSize, gaussianBlur, mapPixels } from '@maskline/pixels';
import { byChance } from './by-chance.js';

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
  if (size !== undefined) expectWindowSize('blur', size);
  return byChance('blur', probability, (sample, random) => {
    const sigma = drawFrom(sigmas, random);
    return mapPixels(sample, (picture) => gaussianBlur(picture, { sigma, size: size ?? 2 * Math.ceil(3 * sigma) + 1 }));
  });
}
