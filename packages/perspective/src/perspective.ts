import { type ColorOption, transform, type Transform } from '@maskline/core';
import { drawFrom, expectBetween, expectNoOtherOptions, expectNotNormalized, expectOneOf } from '@maskline/core/plugin';
import { expectRange, optionsOf, type Range, toColor } from '@maskline/core/plugin';
import { warp } from '@maskline/pixels';
import { project } from './homography.js';
import { drawCorners, viewOf } from './view.js';

export interface PerspectiveOptions {
  /** The deviation of each corner's way inwards, as a share of the sides, drawn once an image. Default [0.05, 0.1]. */
  readonly scale?: Range;
  /** Stretches the result to the input's size. Default true. */
  readonly keepSize?: boolean;
  /** Shows the whole image, with `fill` around it, and so cuts nothing. Default false. */
  readonly fitOutput?: boolean;
  /** The colour of canvas that shows no image. Default black. */
  readonly fill?: ColorOption;
  /** Chance of acting, from 0 to 1. Default 0.5. */
  readonly probability?: number;
}

/** Corners that cannot be fitted are drawn again. After this many, the sample is left as it is. */
const MOST_DRAWS = 100;

/**
 * Shows a sample as a tilted camera would, by pulling four random points near its corners out to the corners, as
 * Albumentations' `Perspective` does. It renders the sample, and the result cannot be mapped back to its source.
 */
export function perspective(options: PerspectiveOptions = {}): Transform {
  const name = 'perspective';
  const { scale = [0.05, 0.1], keepSize = true, fitOutput = false, ...rest } = optionsOf(name, options);
  const { fill = 0, probability = 0.5, ...unknown } = rest;
  expectNoOtherOptions(name, unknown);
  expectRange(name, 'scale', scale, 0, Infinity);
  expectOneOf(name, 'keepSize', keepSize, [true, false]);
  expectOneOf(name, 'fitOutput', fitOutput, [true, false]);
  expectBetween(name, 'probability', probability, 0, 1);
  const color = toColor(name, 'fill', fill);

  return transform(name, (sample, random) => {
    expectNotNormalized(sample);
    if (!random.chance(probability)) return sample;
    const deviation = drawFrom(scale, random);
    for (let draws = 0; draws < MOST_DRAWS; draws++) {
      const view = viewOf(drawCorners(sample, deviation, random), sample, keepSize, fitOutput);
      if (view) return warp(sample, (x, y) => project(view.toSample, x, y), view.size, { fill: color });
    }
    return sample;
  });
}
