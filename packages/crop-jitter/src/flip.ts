import { type Matrix, mirrorX, mirrorY, place, type Size, type Transform, transform } from '@maskline/core';
import { expectBetween, expectNoOtherOptions, optionsOf } from '@maskline/core/plugin';

export interface FlipOptions {
  /** Chance of flipping, from 0 to 1. Default 0.5. */
  readonly probability?: number;
}

/** Mirrors a sample left to right. Left and right keypoints change places. */
export function flip(options: FlipOptions = {}): Transform {
  return mirror('flip', options, ({ width }) => mirrorX(width));
}

/** Mirrors a sample top to bottom. This too turns a left hand into a right one, so keypoints change places. */
export function flipVertical(options: FlipOptions = {}): Transform {
  return mirror('flipVertical', options, ({ height }) => mirrorY(height));
}

function mirror(name: string, options: FlipOptions, matrixFor: (size: Size) => Matrix): Transform {
  const { probability = 0.5, ...unknown } = optionsOf(name, options);
  expectNoOtherOptions(name, unknown);
  expectBetween(name, 'probability', probability, 0, 1);
  return transform(name, (sample, random) =>
    random.chance(probability) ? place(sample, matrixFor(sample), sample) : sample,
  );
}
