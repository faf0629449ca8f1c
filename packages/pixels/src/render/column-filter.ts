import { type Heap, withSlack } from './heap.js';
import type { Taps } from './taps.js';

/** How to resample a row from left to right. The fields are those of assembly/resize.ts. */
export interface ColumnFilter {
  readonly planes: number;
  readonly planeStride: number;
  readonly table: number;
  readonly pairs: number;
  readonly octets: number;
}

/** The starts of four outputs may be this many pixels apart for 16 bytes to hold their first two taps. */
const REACH = { rgb: 4, planes: 14 };

/** Chooses the quickest kernel that can apply these taps, and makes its table. */
export function columnFilter(heap: Heap, { list, stride, outputs, most, low, high }: Taps): ColumnFilter {
  const widest = heap.kernels.widestGroup(list, stride, outputs);
  const readsRgb = widest <= REACH.rgb && most <= 4;
  const planeStride = withSlack(high - low + most);
  const planes = readsRgb ? 0 : heap.take(3 * planeStride);
  if (widest > REACH.planes) {
    const octets = (most + 7) >> 3;
    const table = heap.takeZeroed(outputs * (16 + 16 * octets));
    heap.kernels.farTable(table, list, stride, outputs, low, octets);
    return { planes, planeStride, table, pairs: 0, octets };
  }
  const pairs = (most + 1) >> 1;
  // The kernel reads entries two at a time.
  const table = heap.takeZeroed(2 * ((outputs + 7) >> 3) * (32 + 16 * pairs));
  heap.kernels.nearTable(table, list, stride, outputs, low, pairs, readsRgb ? 3 : 1);
  return { planes, planeStride, table, pairs, octets: 0 };
}
