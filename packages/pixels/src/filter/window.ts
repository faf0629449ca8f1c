import { badOption, expectInteger, type RawPicture } from '@maskline/core';
import { type Heap, withSlack } from '../render/heap.js';

export const MAX_WINDOW = 255;

export function expectWindowSize(stage: string, size: number): void {
  expectInteger(stage, 'size', size, 1, MAX_WINDOW);
  if (size % 2 === 0) throw badOption(stage, 'size', 'odd', size);
}

/** The pixel that stands in for one beyond the picture. */
type Edge = (index: number, length: number) => number;

/** Reflects an index about the edge pixels, which are not repeated. */
export function reflect(index: number, length: number): number {
  const period = Math.max(2 * (length - 1), 1);
  const folded = Math.abs(index) % period;
  return folded < length ? folded : period - folded;
}

export const repeat: Edge = (index, length) => Math.min(Math.max(index, 0), length - 1);

/** Writes row `y` at `out`. `rows` are the addresses of the window's rows, from its top left corner. */
type RowFilter = (out: number, rows: Int32Array, y: number) => void;

/** Slides a square window down a picture, with only its rows in the heap. Call it after the heap's `reset`. */
export function slideWindow(heap: Heap, picture: RawPicture, size: number, edge: Edge, filter: RowFilter): RawPicture {
  const { width, height } = picture;
  const radius = size >> 1;
  const values = 3 * width;
  const stride = withSlack(values + 6 * radius);
  const ring = heap.take(size * stride);
  const out = heap.take(values);
  const { bytes } = heap;
  const filtered = bytes.subarray(out, out + values);
  const beyond = Array.from({ length: 2 * radius }, (_, i) => (i < radius ? -1 - i : width + i - radius));
  const standIns = beyond.map((x) => edge(x, width));
  const rows = new Int32Array(size);
  const data = heap.memory.allocate(values * height);

  for (let entered = 0; entered < height + size - 1; entered++) {
    const row = ring + (entered % size) * stride;
    const inner = row + 3 * radius;
    const from = edge(entered - radius, height) * values;
    bytes.set(picture.data.subarray(from, from + values), inner);
    for (let i = 0; i < beyond.length; i++) {
      for (let c = 0; c < 3; c++) bytes[inner + 3 * beyond[i] + c] = bytes[inner + 3 * standIns[i] + c];
    }
    for (let i = 1; i < size; i++) rows[i - 1] = rows[i];
    rows[size - 1] = row;
    const y = entered - size + 1;
    if (y < 0) continue;
    filter(out, rows, y);
    data.set(filtered, y * values);
  }
  return { kind: 'raw', width, height, data };
}
