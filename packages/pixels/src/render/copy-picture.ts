import type { Sample } from '@maskline/core';
import { viewOf } from '../bytes.js';
import { levelTable } from './byte-colors.js';
import type { Heap } from './heap.js';
import { copyWindow, type PlacedPixels } from './placed-pixels.js';
import { isOnlyShifted } from './shifted-source.js';
import { SourceRows } from './source-rows.js';
import { Spans } from './spans.js';
import type { PixelsOf } from './stack.js';
import type { RenderTarget } from './strips.js';

/**
 * A sample that shows one picture, at most cropped, as RGB bytes, needs no planes: its rows are copied, through a table
 * if its levels change. The bytes are those that painting gives. False, with nothing written, for any other render.
 */
export function copyPicture(heap: Heap, sample: Sample, pixelsOf: PixelsOf, target: RenderTarget): boolean {
  const { data, width, height, layout, order = 'rgb' } = target;
  const layer = sample.layers.at(-1);
  if (data.BYTES_PER_ELEMENT !== 1 || layout !== 'hwc' || order !== 'rgb') return false;
  if (layer?.kind !== 'picture' || layer.alpha || (layer.opacity ?? 1) !== 1) return false;
  const pixels = pixelsOf(layer);
  const fillsTarget = new Spans(layer.clip, [0, 0, sample.width, sample.height]).covers(target);
  if (!fillsTarget || !isOnlyShifted(pixels)) return false;
  const table = levelTable(heap, layer.colors);
  if (!table && layer.colors.length > 0) return false;

  const [left, top] = [-pixels.matrix[2] | 0, -pixels.matrix[5] | 0];
  const shown: PlacedPixels = { ...pixels, window: [left, top, left + width, top + height] };
  if (table) copyThrough(heap, table, shown, viewOf(data));
  else copyWindow(heap.memory, shown, viewOf(data));
  return true;
}

function copyThrough(heap: Heap, pairs: number, pixels: PlacedPixels, out: Uint8Array): void {
  const [left, top, right, bottom] = pixels.window;
  const rowBytes = 3 * (right - left);
  const source = new SourceRows(heap, pixels, left, right, bottom);
  const strip = heap.take(source.rowsInBlock * rowBytes);
  const copyOut = heap.memory.copierInto(out);
  for (let y = top; y < bottom; y += source.rowsInBlock) {
    const rows = Math.min(source.rowsInBlock, bottom - y);
    source.fetch(y);
    heap.kernels.lookUpRows(strip, rowBytes, rows, source.block + (y - source.top) * source.step, source.step, pairs);
    copyOut(heap.bytes.subarray(strip, strip + rows * rowBytes), (y - top) * rowBytes);
  }
}
