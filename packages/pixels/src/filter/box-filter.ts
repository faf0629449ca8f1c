import { expectNoOtherOptions, expectOneOf, type RawPicture } from '@maskline/core';
import { expectRgb } from '../expect-rgb.js';
import { thread } from '../this-thread.js';
import { ColumnSums } from './column-sums.js';
import { expectWindowSize, reflect, slideWindow, type SquareFilterOptions } from './window.js';

/** Each pixel becomes the mean of a square, with reflected edges. */
export function boxFilter(picture: RawPicture, { size, inPlace = false, ...unknown }: SquareFilterOptions): RawPicture {
  expectNoOtherOptions('boxFilter', unknown);
  expectWindowSize('boxFilter', size);
  expectOneOf('boxFilter', 'inPlace', inPlace, [true, false]);
  expectRgb('boxFilter', picture);
  const { heap } = thread;
  heap.reset();
  const sums = new ColumnSums(heap, picture.width, size);
  return slideWindow(heap, picture, { size, edge: reflect, inPlace }, (out, rows, y) => {
    sums.moveTo(rows, y);
    heap.kernels.boxRow(out, picture.width, sums.address, size);
  });
}
