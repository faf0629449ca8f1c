import type { Transform } from '@maskline/core';
import { drawFrom, expectBetween, expectNoOtherOptions, expectOneOf, expectRange } from '@maskline/core/plugin';
import { optionsOf, type Range } from '@maskline/core/plugin';
import { mapPixels } from '@maskline/pixels';
import { addNoise } from './add-noise.js';
import { byChance } from './by-chance.js';

export interface GaussianNoiseOptions {
  /** The standard deviation, in levels. Default 5 to 15. */
  readonly sigma?: Range;
  /** In levels. Default 0 to 0. */
  readonly mean?: Range;
  /** Whether red, green and blue each get their own noise. Default true. */
  readonly perChannel?: boolean;
  /** Below 1, noise is drawn at this share of each side and enlarged, which gives a coarser grain. Default 1. */
  readonly resolution?: number;
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

const NAME = 'gaussianNoise';

/** Adds normally distributed noise. It renders the sample at its current size, so put it after shrinking. */
export function gaussianNoise(options: GaussianNoiseOptions = {}): Transform {
  const {
    sigma = [5, 15],
    mean = [0, 0],
    perChannel = true,
    resolution = 1,
    probability = 1,
    ...unknown
  } = optionsOf(NAME, options);
  expectNoOtherOptions(NAME, unknown);
  expectRange(NAME, 'sigma', sigma, 0, 255);
  expectRange(NAME, 'mean', mean, -255, 255);
  expectOneOf(NAME, 'perChannel', perChannel, [true, false]);
  expectBetween(NAME, 'resolution', resolution, 0, 1);
  const shrunk = (side: number): number => Math.max(Math.floor(side * resolution), 1);
  return byChance(NAME, probability, (sample, random) => {
    const grid = { width: shrunk(sample.width), height: shrunk(sample.height) };
    const noise = { sigma: drawFrom(sigma, random), mean: drawFrom(mean, random), channels: perChannel ? 3 : 1, grid };
    return mapPixels(sample, (picture) => addNoise(picture, noise, random));
  });
}
