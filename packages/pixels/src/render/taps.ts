import { heap } from './heap.js';
import { kernels } from './kernels.js';
import type { PlacedPixels } from './placed-pixels.js';

/** One axis of a resampling, in the kernels' memory: a record for each output, as in assembly/taps.ts. */
export interface Taps {
  readonly list: number;
  readonly stride: number;
  readonly outputs: number;
  /** The largest count of taps. */
  readonly most: number;
  /** The source pixels that are read, from `low` up to `high`. */
  readonly low: number;
  readonly high: number;
}

/** A triangle filter for the outputs from `first` up to `end`, widened when shrinking if antialiased. */
export function triangleTaps(
  { matrix, window, antialias }: PlacedPixels,
  axis: 0 | 1,
  first: number,
  end: number,
): Taps {
  const scale = matrix[4 * axis];
  const radius = antialias ? Math.max(1 / Math.abs(scale), 1) : 1;
  const limit = Math.min(Math.ceil(2 * radius) + 1, window[axis + 2] - window[axis]);
  const stride = 8 + 4 * ((limit + 1) >> 1);
  const outputs = end - first;
  const list = heap.takeZeroed(outputs * stride);
  const shift = matrix[3 * axis + 2];
  const most = kernels.triangleTaps(list, stride, first, end, scale, shift, radius, window[axis], window[axis + 2]);
  const { int32 } = heap;
  const [head, tail] = [list >> 2, (list + (outputs - 1) * stride) >> 2];
  const low = Math.min(int32[head], int32[tail]);
  const high = Math.max(int32[head] + int32[head + 1], int32[tail] + int32[tail + 1]);
  return { list, stride, outputs, most, low, high };
}
