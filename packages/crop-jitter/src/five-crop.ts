import { mirrorX, place, type SizeOption, type Transform, transform } from '@maskline/core';
import { makeViews, toSize } from '@maskline/core/plugin';
import { centerRegion } from './center-crop.js';
import { type CutOptions, cutter } from './cutter.js';

export interface FiveCropOptions extends CutOptions {
  readonly size: SizeOption;
}

/** Emits the top left, top right, bottom left, bottom right and centre. They share one decode. */
export function fiveCrop(options: FiveCropOptions): Transform {
  return cornersAndCenter('fiveCrop', options, [false]);
}

/** Emits the five crops of `fiveCrop`, then the five of the mirrored sample. */
export function tenCrop(options: FiveCropOptions): Transform {
  return cornersAndCenter('tenCrop', options, [false, true]);
}

function cornersAndCenter(stage: string, options: FiveCropOptions, mirrorings: readonly boolean[]): Transform {
  const { size, ...shared } = { ...options };
  const cut = cutter(stage, shared);
  const target = toSize(stage, 'size', size);
  return transform(stage, (sample) => {
    const lefts = [0, sample.width - target.width];
    const tops = [0, sample.height - target.height];
    const corners = tops.flatMap((top) => lefts.map((left) => ({ left, top, ...target })));
    const regions = [...corners, centerRegion(sample, target)];
    const crops = mirrorings.flatMap((mirrored) => regions.map((region) => ({ mirrored, region })));
    return makeViews(sample, crops, (whole, { mirrored, region }) =>
      cut(mirrored ? place(whole, mirrorX(whole.width), whole) : whole, region),
    );
  });
}
