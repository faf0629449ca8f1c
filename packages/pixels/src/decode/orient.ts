import { type Box, chain, IDENTITY, invert, type Matrix, mirrorX, mirrorY, movePoint, type Size } from '@maskline/core';
import type { AllocatePixels } from '../memory/pixel-pool.js';
import type { Rgb } from './decoded.js';

const TRANSPOSE: Matrix = [0, 1, 0, 1, 0, 0];

/** Turned images are copied in squares of this side, which stay in the processor's cache. */
const TILE = 64;

export function orientedSize({ width, height }: Size, orientation: number): Size {
  return orientation >= 5 ? { width: height, height: width } : { width, height };
}

/** From stored to upright coordinates, for an EXIF code. */
export function orientationMatrix(stored: Size, orientation: number): Matrix {
  const { width, height } = orientedSize(stored, orientation);
  return chain(
    orientation >= 5 ? TRANSPOSE : IDENTITY,
    [2, 3, 6, 7].includes(orientation) ? mirrorX(width) : IDENTITY,
    [3, 4, 7, 8].includes(orientation) ? mirrorY(height) : IDENTITY,
  );
}

/** With a `part` of the upright picture, the rest may hold anything. */
export function orient(stored: Rgb, orientation: number, allocate: AllocatePixels, part?: Box): Rgb {
  if (orientation === 1) return stored;
  const { width, height } = orientedSize(stored, orientation);
  const toStored = invert(orientationMatrix(stored, orientation));
  const sourceOffset = (x: number, y: number): number => {
    const [column, row] = movePoint(toStored, x + 0.5, y + 0.5);
    return ((Math.floor(row) * stored.width + Math.floor(column)) * 3) | 0;
  };
  const origin = sourceOffset(0, 0);
  const [stepX, stepY] = [sourceOffset(1, 0) - origin, sourceOffset(0, 1) - origin];

  const data = allocate(width * height * 3);
  const [x1, y1, x2, y2] = part ?? [0, 0, width, height];
  for (let top = y1; top < y2; top += TILE) {
    for (let left = x1; left < x2; left += TILE) {
      for (let y = top; y < Math.min(top + TILE, y2); y++) {
        const from = origin + y * stepY + left * stepX;
        copyPixels(stored.data, from, stepX, data, (y * width + left) * 3, Math.min(TILE, x2 - left));
      }
    }
  }
  return { width, height, data };
}

function copyPixels(
  source: Uint8Array,
  from: number,
  step: number,
  target: Uint8Array,
  to: number,
  count: number,
): void {
  for (const end = to + count * 3; to < end; from += step, to += 3) {
    target[to] = source[from];
    target[to + 1] = source[from + 1];
    target[to + 2] = source[from + 2];
  }
}
