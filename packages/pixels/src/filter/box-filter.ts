import { expectNoOtherOptions, expectOneOf, type RawPicture } from '@maskline/core';
import { expectRgb } from '../expect-rgb.js';
import { thread } from '../this-thread.js';
import { expectWindowSize, reflect, slideWindow, type SquareFilterOptions } from './window.js';

/** Each pixel becomes the mean of a square, with reflected edges. */
export function boxFilter(picture: RawPicture, { size, inPlace = false, ...unknown }: SquareFilterOptions): RawPicture {
  expectNoOtherOptions('boxFilter', unknown);
  expectWindowSize('boxFilter', size);
  expectOneOf('boxFilter', 'inPlace', inPlace, [true, false]);
  expectRgb('boxFilter', picture);
  const { heap } = thread;
  heap.reset();
  const { kernels } = heap;
  const values = 3 * (picture.width + size - 1);
  const sums = heap.takeZeroed(2 * values);
  let leaving = heap.takeZeroed(values);
  return slideWindow(heap, picture, { size, edge: reflect, inPlace }, (out, rows, y) => {
    for (let row = y === 0 ? 0 : size - 1; row < size; row++) kernels.addToColumns(sums, values, rows[row], leaving);
    kernels.boxRow(out, picture.width, sums, size);
    leaving = rows[0];
  });
}
