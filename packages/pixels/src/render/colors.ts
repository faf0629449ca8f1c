import type { Color, ColorChange } from '@maskline/core';
import type { Heap } from './heap.js';
import { ScratchRow } from './rows.js';

export type RowChange = (row: ScratchRow, left: number, right: number) => void;

/** An f32 for each sixteenth of a level. */
const CURVE_BYTES = 4 * 16 * 256;

type ChangeOf<Kind> = Extract<ColorChange, { kind: Kind }>;

export function rowChange(heap: Heap, change: ColorChange): RowChange {
  return change.kind === 'hsv' ? hsvChange(heap, change) : linearChange(heap, change);
}

function hsvChange(heap: Heap, change: ChangeOf<'hsv'>): RowChange {
  const { hueShift, saturationGain, valueGain, saturationShift = 0, valueShift = 0 } = change;
  const shifts = saturationShift !== 0 || valueShift !== 0;
  return ({ planes, stride }, left, right) => {
    const start = planes[0] + 4 * left;
    heap.kernels.hsvColor(start, stride, right - left, hueShift, saturationGain, valueGain);
    if (shifts) heap.kernels.shiftColor(start, stride, right - left, saturationShift, valueShift);
  };
}

function linearChange(heap: Heap, { matrix: weights, gamma = 1 }: ChangeOf<'linear'>): RowChange {
  const matrix = heap.take(12 * 4);
  heap.float32.set(weights, matrix >> 2);
  const curve = gamma === 1 ? 0 : heap.take(CURVE_BYTES);
  if (curve) heap.kernels.gammaCurve(curve, gamma);
  const isOnlyGamma = gamma !== 1 && weights.every((weight, i) => weight === Number(i % 5 === 0));
  return ({ planes, stride }, left, right) => {
    if (!isOnlyGamma) heap.kernels.linearColor(planes[0] + 4 * left, stride, right - left, matrix);
    if (curve) for (const plane of planes) heap.kernels.followCurve(plane + 4 * left, right - left, curve);
  };
}

/** A flat colour is changed once, by the same kernels. */
export function changedColor(heap: Heap, color: Color, changes: readonly ColorChange[]): readonly number[] {
  if (changes.length === 0) return color;
  const pixel = new ScratchRow(heap, 1);
  pixel.planes.forEach((plane, c) => (heap.float32[plane >> 2] = color[c]));
  for (const change of changes) rowChange(heap, change)(pixel, 0, 1);
  return pixel.planes.map((plane) => heap.float32[plane >> 2]);
}
