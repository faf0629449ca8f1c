import { type SizeOption, transform, type Transform } from '@maskline/core';
import { badOption, expectBetween, expectInteger, expectNoOtherOptions, toSize } from '@maskline/core/plugin';
import { type CutOptions, cutter } from './cutter.js';

export interface CropOptions extends CutOptions {
  readonly size: SizeOption;
  /** The crop's corner in pixels. Default 0, 0. */
  readonly left?: number;
  readonly top?: number;
  /** In place of pixels, a share of the room to move: 0 is flush left or top, 1 flush right or bottom. */
  readonly position?: { readonly x: number; readonly y: number };
}

/** As DALI does. The room is negative for an image smaller than the crop. */
const roundAwayFromZero = (value: number): number => Math.sign(value) * Math.round(Math.abs(value));

/** Cuts out a fixed region. */
export function crop(options: CropOptions): Transform {
  const { size, left = 0, top = 0, position, ...shared } = { ...options };
  const cut = cutter('crop', shared);
  const { width, height } = toSize('crop', 'size', size);
  expectInteger('crop', 'left', left, -Infinity);
  expectInteger('crop', 'top', top, -Infinity);
  if (position === undefined) return transform('crop', (sample) => cut(sample, { left, top, width, height }));

  if ((options.left ?? options.top) !== undefined) {
    throw badOption('crop', 'position', 'left out when left or top is given', position);
  }
  const { x, y, ...unknown } = { ...position };
  expectBetween('crop', 'position.x', x, 0, 1);
  expectBetween('crop', 'position.y', y, 0, 1);
  expectNoOtherOptions('crop', unknown);
  return transform('crop', (sample) =>
    cut(sample, {
      left: roundAwayFromZero(x * (sample.width - width)),
      top: roundAwayFromZero(y * (sample.height - height)),
      width,
      height,
    }),
  );
}
