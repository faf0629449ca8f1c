import { place, type Random, scaling, type Size, type SizeOption, type Transform, transform } from '@maskline/core';
import { expectNoOtherOptions, expectOneOf, expectPositiveRange, expectRange } from '@maskline/core/plugin';
import { roundHalfEven, toSize } from '@maskline/core/plugin';
import type { Range } from '@maskline/core/plugin';
import { cutter, type Region } from './cutter.js';
import { randomRegion } from './random-crop.js';
import { visibilityFilter, type VisibilityOptions } from './visibility.js';

export interface RandomResizedCropOptions extends VisibilityOptions {
  readonly size: SizeOption;
  /** The crop's share of the image's area. Default 0.08 to 1. */
  readonly areaRange?: Range;
  /** The crop's width over its height, drawn on a log scale. Default 3/4 to 4/3. */
  readonly aspectRange?: Range;
  /** Whether shrinking averages. Default: as earlier transforms, at first true. */
  readonly antialias?: boolean;
}

/** If this many crops do not fit the image, the largest central one of an allowed shape is taken. */
const TRIALS = 10;

/** Cuts out a region of random area and shape, and stretches it to a size. */
export function randomResizedCrop(options: RandomResizedCropOptions): Transform {
  const name = 'randomResizedCrop';
  const { size, areaRange = [0.08, 1], aspectRange = [3 / 4, 4 / 3], ...rest } = { ...options };
  const { antialias, minVisibility, ...unknown } = rest;
  expectNoOtherOptions(name, unknown);
  const target = toSize(name, 'size', size);
  expectRange(name, 'areaRange', areaRange, 0, 1);
  expectPositiveRange(name, 'aspectRange', aspectRange);
  expectOneOf(name, 'antialias', antialias ?? true, [true, false]);
  const cut = cutter(name, {});
  const keepVisible = visibilityFilter(name, minVisibility);

  return transform(name, (sample, random) => {
    // Two steps, so that the filter reads nothing outside the crop.
    const part = cut(sample, drawRegion(sample, areaRange, aspectRange, random));
    const stretch = scaling(target.width / part.width, target.height / part.height);
    return keepVisible(place(part, stretch, target, { antialias }));
  });
}

function drawRegion(image: Size, areaRange: Range, [narrowest, widest]: Range, random: Random): Region {
  for (let trial = 0; trial < TRIALS; trial++) {
    const area = image.width * image.height * random.between(...areaRange);
    const aspect = Math.exp(random.between(Math.log(narrowest), Math.log(widest)));
    const width = roundHalfEven(Math.sqrt(area * aspect));
    const height = roundHalfEven(Math.sqrt(area / aspect));
    const fits = width > 0 && width <= image.width && height > 0 && height <= image.height;
    if (fits) return randomRegion(image, { width, height }, random);
  }
  const within = (side: number, limit: number): number => Math.min(Math.max(roundHalfEven(side), 1), limit);
  const width = within(image.height * widest, image.width);
  const height = within(image.width / narrowest, image.height);
  return { left: (image.width - width) >> 1, top: (image.height - height) >> 1, width, height };
}
