import { type Box, type Random, type Size, type Transform, transform } from '@maskline/core';
import { boxArea, expectBetween, expectNoOtherOptions, optionsOf } from '@maskline/core/plugin';
import { cutter, type Region } from './cutter.js';
import { randomRegion } from './random-crop.js';
import { withTightBoxes } from './tight-boxes.js';
import type { VisibilityOptions } from './visibility.js';

export interface BoxSafeCropOptions extends VisibilityOptions {
  /**
   * The share of the width and height of the boxes' union that may be cut, half at each side; a lone box stays whole.
   * With no boxes, or at 1, the share of the image's sides that may go. From 0 to 1. Default 0.
   */
  readonly erosion?: number;
}

/**
 * Cuts each side at a random place between the image's edge and the boxes, crowds' included, as Albumentations'
 * BBoxSafeRandomCrop does. Stuff may be cut. Follow it with `resize` for a fixed size.
 */
export function boxSafeCrop(options: BoxSafeCropOptions = {}): Transform {
  const name = 'boxSafeCrop';
  const { erosion = 0, minVisibility, ...unknown } = optionsOf(name, options);
  expectNoOtherOptions(name, unknown);
  expectBetween(name, 'erosion', erosion, 0, 1);
  const cut = cutter(name, { minVisibility });

  return transform(name, (input, random) => {
    const sample = withTightBoxes(input);
    const boxes = sample.instances.filter(({ box, stuff }) => !stuff && boxArea(box) > 0).map(({ box }) => box);
    if (boxes.length === 0 || erosion === 1) return cut(sample, smallerRegion(sample, erosion, random));
    const kept = boxes.length === 1 ? boxes[0] : erode(boxes.reduce(union), erosion);
    return cut(sample, regionAround(kept, sample, random));
  });
}

function union(a: Box, b: Box): Box {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

function erode([x1, y1, x2, y2]: Box, share: number): Box {
  const x = ((x2 - x1) * share) / 2;
  const y = ((y2 - y1) * share) / 2;
  return [x1 + x, y1 + y, x2 - x, y2 - y];
}

function regionAround([x1, y1, x2, y2]: Box, image: Size, random: Random): Region {
  // Albumentations only rounds down, which can shave a part of a pixel off a box.
  const drawEnd = (from: number, to: number): number => Math.max(Math.floor(random.between(from, to)), Math.ceil(from));
  const left = Math.floor(random.between(0, x1));
  const top = Math.floor(random.between(0, y1));
  return { left, top, width: drawEnd(x2, image.width) - left, height: drawEnd(y2, image.height) - top };
}

/** Of the image's shape, anywhere in it. */
function smallerRegion(image: Size, erosion: number, random: Random): Region {
  const height = Math.max(random.integer(Math.floor(image.height * (1 - erosion)), image.height), 1);
  const width = Math.max(Math.floor((height * image.width) / image.height), 1);
  return randomRegion(image, { width, height }, random);
}
