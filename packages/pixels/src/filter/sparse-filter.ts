import { badOption, expectBetween, expectInteger, expectNoOtherOptions, expectOneOf } from '@maskline/core';
import type { RawPicture } from '@maskline/core';
import { expectRgb } from '../expect-rgb.js';
import { thread } from '../this-thread.js';
import { ColumnSums } from './column-sums.js';
import { type FilterOptions, MAX_WINDOW, reflect, slideWindow } from './window.js';

export interface SparseFilterOptions extends FilterOptions {
  /** From 1 to 255 neighbours, each as whole pixels to the right and down, up to 127 either way. */
  readonly taps: readonly (readonly [x: number, y: number])[];
  /** The weight of every tap, from -16 to 16. */
  readonly weight: number;
  /** The weight of the pixel itself, on top of any tap at [0, 0], from -4096 to 4096. Default 0. */
  readonly centerWeight?: number;
}

const STAGE = 'sparseFilter';

/** Their sum must fit 16 bits. */
const MAX_TAPS = 255;

/** Each pixel becomes a weighted sum of itself and chosen neighbours, with reflected edges. */
export function sparseFilter(picture: RawPicture, options: SparseFilterOptions): RawPicture {
  const { taps, weight, centerWeight = 0, inPlace = false, ...unknown } = options;
  expectNoOtherOptions(STAGE, unknown);
  expectInteger(STAGE, 'taps.length', taps?.length, 1, MAX_TAPS);
  const isOffset = (offset: number): boolean => Number.isInteger(offset) && Math.abs(offset) <= MAX_WINDOW >> 1;
  if (!taps.every((tap) => tap?.length === 2 && tap.every(isOffset))) {
    throw badOption(STAGE, 'taps', 'pairs of integers from -127 to 127', taps);
  }
  expectBetween(STAGE, 'weight', weight, -16, 16);
  expectBetween(STAGE, 'centerWeight', centerWeight, -4096, 4096);
  expectOneOf(STAGE, 'inPlace', inPlace, [true, false]);
  expectRgb(STAGE, picture);
  const radius = Math.max(...taps.flat().map(Math.abs));
  const { heap } = thread;
  heap.reset();
  const window = { size: 2 * radius + 1, edge: reflect, inPlace };
  // A whole square of nine, as in sharpening, is quicker by its columns.
  if (radius === 1 && taps.length === 9 && new Set(taps.map(String)).size === 9) {
    const sums = new ColumnSums(heap, picture.width, 3);
    return slideWindow(heap, picture, window, (out, rows, y) => {
      sums.moveTo(rows, y);
      heap.kernels.nineRow(out, 3 * picture.width, sums.address, weight, rows[1] + 3, centerWeight);
    });
  }
  const table = heap.take(4 * taps.length);
  return slideWindow(heap, picture, window, (out, rows) => {
    for (let i = 0; i < taps.length; i++) {
      heap.int32[(table >> 2) + i] = rows[radius + taps[i][1]] + 3 * (radius + taps[i][0]);
    }
    const center = rows[radius] + 3 * radius;
    heap.kernels.sparseRow(out, 3 * picture.width, table, taps.length, weight, center, centerWeight);
  });
}
