import type { Color, ColorChange } from '@maskline/core';
import type { Heap } from './heap.js';
import { ScratchRow } from './rows.js';

export type RowChange = (row: ScratchRow, left: number, right: number) => void;

export function rowChange(heap: Heap, change: ColorChange): RowChange {
  if (change.kind === 'hsv') {
    const { hueShift, saturationGain, valueGain } = change;
    return ({ planes, stride }, left, right) =>
      heap.kernels.hsvColor(planes[0] + 4 * left, stride, right - left, hueShift, saturationGain, valueGain);
  }
  const matrix = heap.take(12 * 4);
  heap.float32.set(change.matrix, matrix >> 2);
  return ({ planes, stride }, left, right) =>
    heap.kernels.linearColor(planes[0] + 4 * left, stride, right - left, matrix);
}

/** A flat colour is changed once, by the same kernels. */
export function changedColor(heap: Heap, color: Color, changes: readonly ColorChange[]): readonly number[] {
  if (changes.length === 0) return color;
  const pixel = new ScratchRow(heap, 1);
  pixel.planes.forEach((plane, c) => (heap.float32[plane >> 2] = color[c]));
  for (const change of changes) rowChange(heap, change)(pixel, 0, 1);
  return pixel.planes.map((plane) => heap.float32[plane >> 2]);
}
