import {
  fillMask,
  type Instance,
  type Mask,
  type Sample,
  type SizeOption,
  type Transform,
  transform,
} from '@maskline/core';
import { boxArea, expectBetween, expectInteger, locateError, placeOf, toSize } from '@maskline/core/plugin';
import { type CutOptions, cutter, type Region } from './cutter.js';
import { randomRegion } from './random-crop.js';

export interface ClassRatioCropOptions extends CutOptions {
  /** The crop's size in pixels. Required. */
  readonly size: SizeOption;
  /** The largest class must cover less than this share of the crop's labelled pixels. 1 takes any crop. Default 0.75. */
  readonly maxShare?: number;
  /** The most positions to draw. If none is good, the last is taken. Default 10. */
  readonly trials?: number;
}

/**
 * The crop of semantic segmentation: a random one that shows at least two classes, none of which dominates it.
 * Void, crowds and pixels of no segment are not counted. A smaller image is padded right and below.
 */
export function classRatioCrop(options: ClassRatioCropOptions): Transform {
  const name = 'classRatioCrop';
  const { size, maxShare = 0.75, trials = 10, ...shared } = { ...options };
  const cut = cutter(name, shared);
  const wanted = toSize(name, 'size', size);
  expectBetween(name, 'maxShare', maxShare, 0, 1);
  expectInteger(name, 'trials', trials, 1, 1000);

  return transform(name, (sample, random) => {
    let region = randomRegion(sample, wanted, random);
    const hasRoom = sample.width > wanted.width || sample.height > wanted.height;
    if (maxShare === 1 || !hasRoom) return cut(sample, region);
    for (let trial = 1; trial < trials && largestShare(sample, region) >= maxShare; trial++) {
      region = randomRegion(sample, wanted, random);
    }
    return cut(sample, region);
  });
}

/** 1 for a region with fewer than two classes. */
function largestShare(sample: Sample, region: Region): number {
  const areas = new Map<number, number>();
  let [total, largest] = [0, 0];
  for (const instance of sample.instances) {
    if (instance.crowd) continue;
    const area = areaIn(region, instance, sample);
    const ofClass = (areas.get(instance.label) ?? 0) + area;
    areas.set(instance.label, ofClass);
    total += area;
    largest = Math.max(largest, ofClass);
  }
  return total > 0 ? largest / total : 1;
}

function areaIn({ left, top, width, height }: Region, instance: Instance, sample: Sample): number {
  const { mask, box } = instance;
  const { min, max } = Math;
  const [right, bottom] = [left + width, top + height];
  if (!mask) return boxArea([max(box[0], left), max(box[1], top), min(box[2], right), min(box[3], bottom)]);
  const { counts, height: rows } = filled(mask, instance, sample);
  const shownRows = min(bottom, rows) - top;
  /** The region's pixels that come before a position, down the columns. */
  const before = (position: number): number => {
    const column = (position / rows) | 0;
    if (column < left || column >= right) return column < left ? 0 : width * shownRows;
    return (column - left) * shownRows + min(max(position - column * rows - top, 0), shownRows);
  };
  let area = 0;
  for (let run = 1, end = 0; run < counts.length && end < right * rows; run += 2) {
    const start = end + counts[run - 1];
    end = start + counts[run];
    if (end > left * rows) area += before(end) - before(start);
  }
  return area;
}

/** The sample is not settled, since a segment too small to show at this size may show after a later resize. */
function filled(mask: Mask, { id }: Instance, sample: Sample): ReturnType<typeof fillMask> {
  try {
    return fillMask(mask, sample);
  } catch (error) {
    throw locateError(error, { ...placeOf(sample), annotationId: id });
  }
}
