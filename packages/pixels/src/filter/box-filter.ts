import { expectNoOtherOptions, type RawPicture } from '@maskline/core';
import { expectRgb } from '../expect-rgb.js';
import { thread } from '../this-thread.js';
import { expectWindowSize, reflect, slideWindow } from './window.js';

/** Each pixel becomes the mean of a square, with reflected edges. `size` is odd, up to 255. */
export function boxFilter(picture: RawPicture, { size, ...unknown }: { readonly size: number }): RawPicture {
  expectNoOtherOptions('boxFilter', unknown);
  expectWindowSize('boxFilter', size);
  expectRgb('boxFilter', picture);
  const { heap } = thread;
  heap.reset();
  const { kernels } = heap;
  const values = 3 * (picture.width + size - 1);
  const sums = heap.takeZeroed(2 * values);
  // The window's top row is overwritten before the next call, so it is kept here until it leaves the sums.
  const leaving = heap.takeZeroed(values);
  return slideWindow(heap, picture, size, reflect, (out, rows, y) => {
    for (let row = y === 0 ? 0 : size - 1; row < size; row++) kernels.addToColumns(sums, values, rows[row], leaving);
    kernels.boxRow(out, picture.width, sums, size);
    heap.bytes.copyWithin(leaving, rows[0], rows[0] + values);
  });
}
