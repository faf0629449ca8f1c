import { changeColors, type Transform } from '@maskline/core';
import { drawFrom, expectNoOtherOptions, expectRange, optionsOf, type Range } from '@maskline/core/plugin';
import { byChance } from './by-chance.js';
import { raiseLevels } from './color-changes.js';

export interface GammaOptions {
  /** The exponent, from 0.01 to 10. Above 1 darkens. Default 0.8 to 1.2. */
  readonly range?: Range;
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

/** Raises every level, as a share of 255, to a power. */
export function gamma(options: GammaOptions = {}): Transform {
  const { range = [0.8, 1.2], probability = 1, ...unknown } = optionsOf('gamma', options);
  expectNoOtherOptions('gamma', unknown);
  expectRange('gamma', 'range', range, 0.01, 10);
  return byChance('gamma', probability, (sample, random) => changeColors(sample, raiseLevels(drawFrom(range, random))));
}
