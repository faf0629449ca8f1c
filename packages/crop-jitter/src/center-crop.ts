import { type Size, type SizeOption, transform, type Transform } from '@maskline/core';
import { roundHalfEven, toSize } from '@maskline/core/plugin';
import { type CutOptions, cutter, type Region } from './cutter.js';

export interface CenterCropOptions extends CutOptions {
  readonly size: SizeOption;
}

/** Odd room is split as torchvision splits it. */
export function centerRegion(image: Size, { width, height }: Size): Region {
  const half = (room: number): number => (room < 0 ? Math.trunc(room / 2) : roundHalfEven(room / 2));
  return { left: half(image.width - width), top: half(image.height - height), width, height };
}

/** Cuts out the middle. A smaller image is padded on both sides. */
export function centerCrop(options: CenterCropOptions): Transform {
  const { size, ...shared } = { ...options };
  const cut = cutter('centerCrop', shared);
  const target = toSize('centerCrop', 'size', size);
  return transform('centerCrop', (sample) => cut(sample, centerRegion(sample, target)));
}
