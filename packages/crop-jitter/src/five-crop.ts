import { mirrorX, place, type Sample, type SizeOption, type Transform, transform } from '@maskline/core';
import { toSize } from '@maskline/core/plugin';
import { centerRegion } from './center-crop.js';
import { type CutOptions, cutter } from './cutter.js';

export interface FiveCropOptions extends CutOptions {
  readonly size: SizeOption;
}

/** Emits the top left, top right, bottom left, bottom right and centre. They share one decode. */
export function fiveCrop(options: FiveCropOptions): Transform {
  return transform('fiveCrop', fiveCutter('fiveCrop', options));
}

/** Emits the five crops of `fiveCrop`, then the five of the mirrored sample. */
export function tenCrop(options: FiveCropOptions): Transform {
  const cutFive = fiveCutter('tenCrop', options);
  return transform('tenCrop', (sample) => [sample, place(sample, mirrorX(sample.width), sample)].flatMap(cutFive));
}

function fiveCutter(stage: string, options: FiveCropOptions): (sample: Sample) => Sample[] {
  const { size, ...shared } = { ...options };
  const cut = cutter(stage, shared);
  const target = toSize(stage, 'size', size);
  return (sample) => {
    const lefts = [0, sample.width - target.width];
    const tops = [0, sample.height - target.height];
    const corners = tops.flatMap((top) => lefts.map((left) => ({ left, top, ...target })));
    return [...corners, centerRegion(sample, target)].map((region) => cut(sample, region));
  };
}
