import { type Box, type Random, type Size, type Transform, transform } from '@maskline/core';
import { badOption, boxArea, expectBetween, expectInteger, expectNoOtherOptions } from '@maskline/core/plugin';
import { expectRange, keepThings, optionsOf } from '@maskline/core/plugin';
import { cutter, type Region } from './cutter.js';
import { withTightBoxes } from './tight-boxes.js';
import type { VisibilityOptions } from './visibility.js';

/** The defaults are torchvision's. YOLACT's crop is `{ thresholds: [1, 0, 0, 0, 0, 0], trials: 50 }`. */
export interface IouCropOptions extends VisibilityOptions {
  /** One is drawn, and some object's IoU with the crop must reach it. 1 means no crop. */
  readonly thresholds?: readonly number[];
  /** Each side of the crop, as a share of the image's. Default 0.3 to 1. */
  readonly relativeRange?: readonly [number, number];
  /** Width over height. Default 0.5 to 2. */
  readonly aspectRange?: readonly [number, number];
  /** Crops to try before another threshold is drawn. Default 40. */
  readonly trials?: number;
}

/** After this many thresholds have failed, the sample passes uncropped. */
const ROUNDS = 20;

/**
 * SSD's crop. It keeps the instances whose box centre is inside, and at least one of them is not a crowd.
 * A sample with no such instance passes uncropped. Stuff is only cut.
 */
export function iouCrop(options: IouCropOptions = {}): Transform {
  const name = 'iouCrop';
  const { thresholds = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1], trials = 40, ...rest } = optionsOf(name, options);
  const { relativeRange = [0.3, 1], aspectRange = [0.5, 2], minVisibility, ...unknown } = rest;
  expectNoOtherOptions(name, unknown);
  if (!thresholds?.length) throw badOption(name, 'thresholds', 'a list of at least one number', thresholds);
  for (const threshold of thresholds) expectBetween(name, 'thresholds', threshold, 0, 1);
  expectRange(name, 'relativeRange', relativeRange, 0, 1);
  expectRange(name, 'aspectRange', aspectRange, 0, Infinity);
  expectInteger(name, 'trials', trials, 1, 1000);
  const cut = cutter(name, { minVisibility });

  const drawRegion = (image: Size, random: Random): Region | undefined => {
    const width = Math.trunc(image.width * random.between(...relativeRange));
    const height = Math.trunc(image.height * random.between(...relativeRange));
    if (width < 1 || height < 1 || width / height < aspectRange[0] || width / height > aspectRange[1]) return undefined;
    const left = Math.trunc(random.between(0, image.width - width));
    const top = Math.trunc(random.between(0, image.height - height));
    return { left, top, width, height };
  };

  return transform(name, (input, random) => {
    const sample = withTightBoxes(input);
    const objects = sample.instances.filter(({ crowd, stuff }) => !crowd && !stuff);
    for (let round = 0; round < ROUNDS && objects.length > 0; round++) {
      const threshold = random.pick(thresholds);
      if (threshold === 1) break;
      for (let trial = 0; trial < trials; trial++) {
        const region = drawRegion(sample, random);
        if (region && objects.some(({ box }) => holdsCenter(region, box) && iou(region, box) >= threshold)) {
          const centered = keepThings(sample, 'center-outside', ({ box }) => holdsCenter(region, box));
          return cut(centered, region);
        }
      }
    }
    return sample;
  });
}

function holdsCenter({ left, top, width, height }: Region, [x1, y1, x2, y2]: Box): boolean {
  const x = (x1 + x2) / 2;
  const y = (y1 + y2) / 2;
  return x > left && x < left + width && y > top && y < top + height;
}

function iou({ left, top, width, height }: Region, box: Box): number {
  const { min, max } = Math;
  const shared = boxArea([max(box[0], left), max(box[1], top), min(box[2], left + width), min(box[3], top + height)]);
  return shared / (boxArea(box) + width * height - shared);
}
