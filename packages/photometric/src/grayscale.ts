import { changeColors, transform, type Transform } from '@maskline/core';
import { expectBetween, expectNoOtherOptions, optionsOf } from '@maskline/core/plugin';
import { scaleFromGray } from './color-changes.js';

export interface GrayscaleOptions {
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

/** Sets all three channels to the pixel's grey. */
export function grayscale(options: GrayscaleOptions = {}): Transform {
  const { probability = 1, ...unknown } = optionsOf('grayscale', options);
  expectNoOtherOptions('grayscale', unknown);
  expectBetween('grayscale', 'probability', probability, 0, 1);
  return transform('grayscale', (sample, random) =>
    changeColors(sample, ...(random.chance(probability) ? [scaleFromGray(0)] : [])),
  );
}
