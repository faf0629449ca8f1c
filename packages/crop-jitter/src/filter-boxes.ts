import { type Box, settle, type Transform, transform } from '@maskline/core';
import { boxArea, expectBetween, expectNoOtherOptions, keepThings, optionsOf } from '@maskline/core/plugin';
import { visibilityFilter, type VisibilityOptions } from './visibility.js';

/** A box exactly at a bound stays. */
export interface FilterBoxesOptions extends VisibilityOptions {
  /** The least width and height, in pixels. Default 0. */
  readonly minSide?: number;
  /** The least area of the box, in pixels. Default 0. */
  readonly minArea?: number;
  /** The most that the longer side may be over the shorter. Default: no limit. */
  readonly maxAspect?: number;
}

/** Absorbs the float error of scaled corners. */
const TOLERANCE = 1e-9;

const shorterSide = ([x1, y1, x2, y2]: Box): number => Math.min(x2 - x1, y2 - y1);

const aspect = (box: Box): number => boxArea(box) / shorterSide(box) ** 2;

/** Drops instances whose box is too small (`small-box`), thin (`thin-box`) or cut (`low-visibility`). Stuff stays. */
export function filterBoxes(options: FilterBoxesOptions): Transform {
  const name = 'filterBoxes';
  const {
    minSide = 0,
    minArea = 0,
    maxAspect = Number.MAX_VALUE,
    minVisibility,
    ...unknown
  } = optionsOf(name, options);
  expectNoOtherOptions(name, unknown);
  expectBetween(name, 'minSide', minSide, 0, Infinity);
  expectBetween(name, 'minArea', minArea, 0, Infinity);
  expectBetween(name, 'maxAspect', maxAspect, 1, Infinity);
  const keepVisible = visibilityFilter(name, minVisibility);
  const isLarge = (box: Box): boolean => shorterSide(box) >= minSide - TOLERANCE && boxArea(box) >= minArea - TOLERANCE;

  return transform(name, (sample) => {
    const large = keepThings(settle(sample), 'small-box', ({ box }) => isLarge(box));
    return keepVisible(keepThings(large, 'thin-box', ({ box }) => aspect(box) <= maxAspect + TOLERANCE));
  });
}
