import type { Heap } from './heap.js';
import type { PlacedPixels } from './placed-pixels.js';
import { TAPS } from './records.js';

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
  heap: Heap,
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
  const most = heap.kernels.triangleTaps(
    list,
    stride,
    first,
    end,
    scale,
    shift,
    radius,
    window[axis],
    window[axis + 2],
  );
  const { int32 } = heap;
  const [head, tail] = [list >> 2, (list + (outputs - 1) * stride) >> 2];
  const startOf = (record: number): number => int32[record + TAPS.start];
  const endOf = (record: number): number => startOf(record) + int32[record + TAPS.count];
  const low = Math.min(startOf(head), startOf(tail));
  const high = Math.max(endOf(head), endOf(tail));
  return { list, stride, outputs, most, low, high };
}
