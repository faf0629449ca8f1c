import { type Random, type Size, type SizeOption, type Transform, transform } from '@maskline/core';
import { badOption, expectInteger, expectRange, toSize } from '@maskline/core/plugin';
import { type CutOptions, cutter, type Region } from './cutter.js';

/** Give one of `size`, `sideRange` and `relativeRange`. */
export interface RandomCropOptions extends CutOptions {
  readonly size?: SizeOption;
  /** Draws each side from these pixels, both included, and within the image if it can. */
  readonly sideRange?: readonly [number, number];
  /** Draws each side as a share of the image's. */
  readonly relativeRange?: readonly [number, number];
}

/** Any position with equal chance, one draw for each axis. A smaller image stays at the top left. */
export function randomRegion(image: Size, { width, height }: Size, random: Random): Region {
  const left = random.integer(0, Math.max(image.width - width, 0));
  const top = random.integer(0, Math.max(image.height - height, 0));
  return { left, top, width, height };
}

/** Cuts out a region at a random position. A smaller image is padded right and below. */
export function randomCrop(options: RandomCropOptions): Transform {
  const { size, sideRange, relativeRange, ...shared } = { ...options };
  const cut = cutter('randomCrop', shared);
  const drawSize = sizeDrawer({ size, sideRange, relativeRange });
  return transform('randomCrop', (sample, random) =>
    cut(sample, randomRegion(sample, drawSize(sample, random), random)),
  );
}

function sizeDrawer(options: RandomCropOptions): (image: Size, random: Random) => Size {
  const { size, sideRange, relativeRange } = options;
  if (Object.values(options).filter((value) => value !== undefined).length !== 1) {
    throw badOption('randomCrop', 'the size', 'given by exactly one of size, sideRange and relativeRange', options);
  }
  let drawSide: (side: number, random: Random) => number;
  if (sideRange) {
    expectRange('randomCrop', 'sideRange', sideRange, 1, Infinity);
    for (const side of sideRange) expectInteger('randomCrop', 'sideRange', side, 1);
    const [low, high] = sideRange;
    drawSide = (side, random) => random.integer(low, Math.max(Math.min(high, side), low));
  } else if (relativeRange) {
    expectRange('randomCrop', 'relativeRange', relativeRange, 0, 1);
    drawSide = (side, random) => Math.max(Math.round(side * random.between(...relativeRange)), 1);
  } else {
    const fixed = toSize('randomCrop', 'size', size ?? 0);
    return () => fixed;
  }
  return ({ width, height }, random) => ({ width: drawSide(width, random), height: drawSide(height, random) });
}
