import type { Box, FillLayer, Layer, Sample } from '@maskline/core';
import { viewOf } from '../bytes.js';
import { levelTable } from './byte-colors.js';
import { changedColor } from './colors.js';
import type { Heap } from './heap.js';
import { copyWindow, type PlacedPixels } from './placed-pixels.js';
import { isOnlyShifted } from './shifted-source.js';
import { SourceRows } from './source-rows.js';
import { isUpright, Spans } from './spans.js';
import type { PixelsOf } from './stack.js';
import { type RenderTarget, TIE } from './strips.js';

const isOpaque = ({ alpha, opacity = 1 }: Layer): boolean => !alpha && opacity === 1;

const isPatch = (layer: Layer): layer is FillLayer => layer.kind === 'fill' && isOpaque(layer) && isUpright(layer.clip);

/**
 * A sample that shows one picture, at most cropped and patched with flat rectangles, needs no planes to become RGB
 * bytes: its rows are copied, through a table if its levels change. The bytes are those that painting gives.
 * False, with nothing written, for any other render.
 */
export function copyPicture(heap: Heap, sample: Sample, pixelsOf: PixelsOf, target: RenderTarget): boolean {
  const { data, width, height, layout, order = 'rgb' } = target;
  if (data.BYTES_PER_ELEMENT !== 1 || layout !== 'hwc' || order !== 'rgb') return false;
  const beneathPatches = sample.layers.findLastIndex((layer) => !isPatch(layer));
  const layer = sample.layers.at(beneathPatches);
  if (layer?.kind !== 'picture' || !isOpaque(layer)) return false;
  const pixels = pixelsOf(layer);
  const canvas: Box = [0, 0, sample.width, sample.height];
  if (!new Spans(layer.clip, canvas).covers(target) || !isOnlyShifted(pixels)) return false;
  const table = levelTable(heap, layer.colors);
  if (!table && layer.colors.length > 0) return false;

  const [left, top] = [-pixels.matrix[2] | 0, -pixels.matrix[5] | 0];
  const shown: PlacedPixels = { ...pixels, window: [left, top, left + width, top + height] };
  if (table) copyThrough(heap, table, shown, viewOf(data));
  else copyWindow(heap.memory, shown, viewOf(data));
  for (const { clip, color, colors } of sample.layers.slice(beneathPatches + 1) as FillLayer[]) {
    const spans = new Spans(clip, canvas);
    if (!spans.isEmpty) fillRectangle(heap, spans.bounds, changedColor(heap, color, colors), target);
  }
  return true;
}

function fillRectangle(heap: Heap, box: Box, color: readonly number[], { data, width }: RenderTarget): void {
  const [left, top, right, bottom] = box;
  const row = new Uint8ClampedArray(3 * (right - left));
  row.set(color.map((level) => Math.fround(level + TIE)));
  for (let filled = 3; filled < row.length; filled *= 2) row.copyWithin(filled, 0, filled);
  const [bytes, copyOut] = [viewOf(row), heap.memory.copierInto(viewOf(data))];
  for (let y = top; y < bottom; y++) copyOut(bytes, 3 * (y * width + left));
}

function copyThrough(heap: Heap, table: number, pixels: PlacedPixels, out: Uint8Array): void {
  const [left, top, right, bottom] = pixels.window;
  const rowBytes = 3 * (right - left);
  const source = new SourceRows(heap, pixels, left, right, bottom);
  const strip = heap.take(source.rowsInBlock * rowBytes);
  const copyOut = heap.memory.copierInto(out);
  for (let y = top; y < bottom; y += source.rowsInBlock) {
    const rows = Math.min(source.rowsInBlock, bottom - y);
    source.fetch(y);
    heap.kernels.lookUpRows(strip, rowBytes, rows, source.addressOf(y), source.step, table);
    copyOut(heap.bytes.subarray(strip, strip + rows * rowBytes), (y - top) * rowBytes);
  }
}
