import { type Sample, settle } from '@maskline/core';
import { expectBetween, keepThings } from '@maskline/core/plugin';

export interface VisibilityOptions {
  /** Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1. Default 0. */
  readonly minVisibility?: number;
}

/** Scaling leaves float error in a share, which must not drop an instance that is exactly at the bound. */
const TOLERANCE = 1e-9;

/** Checks `minVisibility`, and gives the function that applies it. */
export function visibilityFilter(stage: string, minVisibility = 0): (sample: Sample) => Sample {
  expectBetween(stage, 'minVisibility', minVisibility, 0, 1);
  if (minVisibility === 0) return (sample) => sample;
  return (sample) =>
    keepThings(settle(sample), 'low-visibility', ({ visibility }) => visibility >= minVisibility - TOLERANCE);
}
