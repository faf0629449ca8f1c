import { badOption, expectInteger, type RawPicture } from '@maskline/core';
import { viewOf } from '../bytes.js';
import { type Heap, withSlack } from '../render/heap.js';
import { SourceRows } from '../render/source-rows.js';

/** The side of the largest window that a filter takes. */
export const MAX_WINDOW = 255;

/** Refuses a `size` that is not odd, or is over `MAX_WINDOW`. */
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

export interface FilterOptions {
  /** Writes over the picture, which saves the time of making another. Default false. */
  readonly inPlace?: boolean;
}

export interface SquareFilterOptions extends FilterOptions {
  /** The square's side: odd, up to 255. */
  readonly size: number;
}

interface Window extends Required<SquareFilterOptions> {
  readonly edge: Edge;
}

/**
 * Writes row `y` at `out`. `rows` are the addresses of the window's rows, from its top left corner.
 * Those of the call before are still whole.
 */
type RowFilter = (out: number, rows: Int32Array, y: number) => void;

/** Slides a square window down a picture, with only its rows in the heap. Call it after the heap's `reset`. */
export function slideWindow(heap: Heap, picture: RawPicture, window: Window, filter: RowFilter): RawPicture {
  const { size, edge, inPlace } = window;
  const { width, height } = picture;
  const radius = size >> 1;
  const values = 3 * width;
  const stride = withSlack(values + 6 * radius);
  const ring = heap.take((size + 1) * stride);
  // A new view, since the caller may have edited pixels that the heap knows by their object.
  const source = new SourceRows(heap, { data: viewOf(picture.data), width }, 0, width, height);
  const outgoing = heap.take(source.rowsInBlock * values);
  const standIns = heap.take(8 * radius);
  for (let i = 0; i < 2 * radius; i++) {
    heap.int32[(standIns >> 2) + i] = 3 * edge(i < radius ? i - radius : width + i - radius, width);
  }
  const inRing = (y: number): number => ring + (y % (size + 1)) * stride;
  const inBlock = (y: number): number => (y % source.rowsInBlock) * values;
  const rows = new Int32Array(size).map((_, i) => inRing(edge(i - radius - 1, height)));
  const data = inPlace ? picture.data : heap.memory.allocateForCaller(values * height);
  const { bytes, kernels } = heap;

  // Each row is read once, before it is written. A row that stands in for one beyond the edge is itself in the window.
  for (let y = 0, entered = 0; y < height; y++) {
    for (; entered <= y + radius && entered < height; entered++) {
      source.fetch(entered);
      kernels.extendRow(inRing(entered), source.addressOf(entered), values, standIns, radius);
    }
    for (let i = 1; i < size; i++) rows[i - 1] = rows[i];
    rows[size - 1] = inRing(y + radius < height ? y + radius : edge(y + radius, height));
    const at = inBlock(y);
    filter(outgoing + at, rows, y);
    if (y + 1 === height || inBlock(y + 1) === 0)
      data.set(bytes.subarray(outgoing, outgoing + at + values), y * values - at);
  }
  return { kind: 'raw', width, height, data };
}
