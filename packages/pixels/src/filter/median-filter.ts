import { expectNoOtherOptions, type RawPicture } from '@maskline/core';
import { expectRgb } from '../expect-rgb.js';
import { retrying } from '../system-faults.js';
import { thread } from '../this-thread.js';
import { expectWindowSize, repeat, slideWindow } from './window.js';

/** The kernel counts a window's pixels in a byte. Up to here it is also much quicker than the platform's filter. */
const LARGEST_FOR_KERNEL = 15;

/** Each level becomes the median of a square in its channel, with repeated edges. `size` is odd, up to 255. */
export async function medianFilter(
  picture: RawPicture,
  { size, ...unknown }: { readonly size: number },
): Promise<RawPicture> {
  expectNoOtherOptions('medianFilter', unknown);
  expectWindowSize('medianFilter', size);
  expectRgb('medianFilter', picture);
  const { heap, platform } = thread;
  const { width, height } = picture;
  if (size > LARGEST_FOR_KERNEL) {
    return { kind: 'raw', width, height, data: await retrying(() => platform.filters.median(picture, size)) };
  }
  heap.reset();
  const { kernels } = heap;
  const taps = size * size;
  const table = heap.take(4 * taps);
  return slideWindow(heap, picture, size, repeat, (out, rows) => {
    if (size === 3) return void kernels.medianOfNine(out, 3 * width, rows[0], rows[1], rows[2]);
    for (let i = 0; i < taps; i++) heap.int32[(table >> 2) + i] = rows[Math.floor(i / size)] + 3 * (i % size);
    kernels.medianRow(out, 3 * width, table, taps);
  });
}
