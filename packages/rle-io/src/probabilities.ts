import { type Box, invert, type Matrix, type Size, translation } from '@maskline/core';
import { clipBox, moveBox } from '@maskline/core/plugin';
import { createRuns, fromBitmap, type Runs, warpRuns } from '@maskline/masks';
import { badPrediction } from './predictions.js';

/** A row-major window of `data`. */
export interface ProbabilityMap extends Size {
  readonly data: ArrayLike<number>;
  readonly offset: number;
  readonly rowStride: number;
}

/** Adds one pixel of 0 all round, so that a mask fades out at its box as in Mask R-CNN. */
export function withZeroBorder({ data, offset, rowStride, width, height }: ProbabilityMap): ProbabilityMap {
  const wider = width + 2;
  const bordered = new Float64Array(wider * (height + 2));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) bordered[(y + 1) * wider + x + 1] = data[offset + y * rowStride + x];
  }
  return { data: bordered, offset: 0, rowStride: wider, width: wider, height: height + 2 };
}

/**
 * The pixels of `size` at whose centre the map, moved by `matrix`, is above the threshold.
 * Interpolation is bilinear and repeats the edge, as torch's does without `align_corners`.
 */
export function thresholdOnto(map: ProbabilityMap, matrix: Matrix, size: Size, threshold: number): Runs {
  const reach = reachAbove(map, threshold);
  if (!reach) return createRuns([], size);
  const [x1, y1, x2, y2] = clipBox(moveBox(matrix, reach), size);
  const [left, top] = [Math.floor(x1), Math.floor(y1)];
  const region = { width: Math.ceil(x2) - left, height: Math.ceil(y2) - top };
  if (region.width === 0 || region.height === 0) return createRuns([], size);
  const bitmap = sampleRegion(map, invert(matrix), left, top, region, threshold);
  return warpRuns(fromBitmap(bitmap, region), translation(left, top), size);
}

/** Where interpolation can pass the threshold: up to half a pixel from a value that does. */
function reachAbove({ data, offset, rowStride, width, height }: ProbabilityMap, threshold: number): Box | undefined {
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let y = 0; y < height; y++) {
    const start = offset + y * rowStride;
    for (let x = 0; x < width; x++) {
      const value = data[start + x];
      if (value <= threshold) continue;
      if (!(value < Infinity)) throw badPrediction('a value of masks.data', 'a finite number', value);
      if (x < left) left = x;
      if (x >= right) right = x + 1;
      if (y < top) top = y;
      bottom = y + 1;
    }
  }
  return left < right ? [left - 0.5, top - 0.5, right + 0.5, bottom + 0.5] : undefined;
}

function sampleRegion(
  { data, offset, rowStride, width, height }: ProbabilityMap,
  toMap: Matrix,
  left: number,
  top: number,
  region: Size,
  threshold: number,
): Uint8Array {
  const bitmap = new Uint8Array(region.width * region.height);
  const [stepX, , , stepY] = toMap;
  for (let y = 0, index = 0; y < region.height; y++) {
    // Half a pixel less, so that whole numbers are the centres of the map's pixels.
    const startX = stepX * (left + 0.5) + toMap[1] * (top + y + 0.5) + toMap[2] - 0.5;
    const startY = stepY * (left + 0.5) + toMap[4] * (top + y + 0.5) + toMap[5] - 0.5;
    for (let x = 0; x < region.width; x++, index++) {
      const u = limit(startX + stepX * x, width - 1);
      const v = limit(startY + stepY * x, height - 1);
      const column = u | 0;
      const row = v | 0;
      const above = offset + row * rowStride + column;
      const below = row < height - 1 ? above + rowStride : above;
      const right = column < width - 1 ? 1 : 0;
      const upper = data[above] + (data[above + right] - data[above]) * (u - column);
      const lower = data[below] + (data[below + right] - data[below]) * (u - column);
      if (upper + (lower - upper) * (v - row) > threshold) bitmap[index] = 1;
    }
  }
  return bitmap;
}

const limit = (value: number, most: number): number => (value < 0 ? 0 : value > most ? most : value);
