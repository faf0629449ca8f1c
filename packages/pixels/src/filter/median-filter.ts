import { expectNoOtherOptions, expectOneOf, type RawPicture } from '@maskline/core';
import { expectRgb } from '../expect-rgb.js';
import { retrying } from '../system-faults.js';
import { thread } from '../this-thread.js';
import { expectWindowSize, repeat, slideWindow, type SquareFilterOptions } from './window.js';

/** The kernel counts a window's pixels in a byte. Up to here it is also much quicker than the platform's filter. */
const LARGEST_FOR_KERNEL = 15;

/** Each level becomes the median of a square in its channel, with repeated edges. */
export async function medianFilter(
  picture: RawPicture,
  { size, inPlace = false, ...unknown }: SquareFilterOptions,
): Promise<RawPicture> {
  expectNoOtherOptions('medianFilter', unknown);
  expectWindowSize('medianFilter', size);
  expectOneOf('medianFilter', 'inPlace', inPlace, [true, false]);
  expectRgb('medianFilter', picture);
  const { heap, platform } = thread;
  const { width, height } = picture;
  if (size > LARGEST_FOR_KERNEL) {
    const data = await retrying(() => platform.filters.median(picture, size));
    if (inPlace) picture.data.set(data);
    return { kind: 'raw', width, height, data: inPlace ? picture.data : data };
  }
  heap.reset();
  const { kernels } = heap;
  const taps = size * size;
  const table = heap.take(4 * taps);
  return slideWindow(heap, picture, { size, edge: repeat, inPlace }, (out, rows) => {
    if (size === 3) return void kernels.medianOfNine(out, 3 * width, rows[0], rows[1], rows[2]);
    for (let i = 0; i < taps; i++) heap.int32[(table >> 2) + i] = rows[i % size] + 3 * Math.floor(i / size);
    kernels.medianRow(out, 3 * width, table, taps);
  });
}
