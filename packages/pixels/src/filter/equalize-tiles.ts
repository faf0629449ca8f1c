import { expectBetween, expectInteger, expectNoOtherOptions, type RawPicture, type Size } from '@maskline/core';
import { expectRgb } from '../expect-rgb.js';
import type { Heap } from '../render/heap.js';
import { thread } from '../this-thread.js';
import { reflect } from './window.js';

export interface EqualizeTilesOptions {
  /** The most that a bin of a tile's histogram may hold, as a multiple of the mean bin. */
  readonly clipLimit: number;
  /** Tiles across and down, each up to 256. */
  readonly columns: number;
  readonly rows: number;
}

const STAGE = 'equalizeTiles';

const BINS = 256;

const MAX_TILES = 256;

/** Refuses `columns` or `rows` that `equalizeTiles` would not take. */
export function expectTileCounts(stage: string, columns: number, rows: number): void {
  expectInteger(stage, 'columns', columns, 1, MAX_TILES);
  expectInteger(stage, 'rows', rows, 1, MAX_TILES);
}

/** CLAHE of Lab's lightness: each pixel blends the equalising curves of the four nearest tiles. */
export function equalizeTiles(picture: RawPicture, options: EqualizeTilesOptions): RawPicture {
  const { clipLimit, columns, rows, ...unknown } = options;
  expectNoOtherOptions(STAGE, unknown);
  expectBetween(STAGE, 'clipLimit', clipLimit, 0, Infinity);
  expectTileCounts(STAGE, columns, rows);
  expectRgb(STAGE, picture);
  const { width, height, data } = picture;
  // As in OpenCV, if either side does not divide, both grow.
  const spare = width % columns === 0 && height % rows === 0 ? 0 : 1;
  const tile = { width: Math.floor(width / columns) + spare, height: Math.floor(height / rows) + spare };

  const { heap } = thread;
  heap.reset();
  const { kernels } = heap;
  const pixels = heap.take(data.length);
  const across = heap.take(12 * width);
  heap.copyIn(data, pixels);
  kernels.toLab(pixels, width * height);
  const curves = tileCurves(heap, pixels, picture, tile, options);
  for (let x = 0; x < width; x++) heap.int32.set(neighbours(x / tile.width, columns, BINS), (across >> 2) + 3 * x);
  for (let y = 0; y < height; y++) {
    const [above, below, share] = neighbours(y / tile.height, rows, BINS * columns);
    kernels.blendCurves(pixels + 3 * width * y, width, across, curves + above, curves + below, share);
  }
  kernels.fromLab(pixels, width * height);
  return { kind: 'raw', width, height, data: heap.bytes.slice(pixels, pixels + data.length) };
}

/** Where the curves start of the two tiles whose centres a place lies between, and the second's share, in 11 bits. */
function neighbours(place: number, tiles: number, stride: number): [before: number, after: number, share: number] {
  const before = Math.floor(place - 0.5);
  const share = Math.round((place - 0.5 - before) * 2 ** 11);
  return [stride * Math.max(before, 0), stride * Math.min(before + 1, tiles - 1), share];
}

/** The address of each tile's curve, row by row. Tiles that overhang the picture see it reflected. */
function tileCurves(heap: Heap, pixels: number, size: Size, tile: Size, options: EqualizeTilesOptions): number {
  const { clipLimit, columns, rows } = options;
  const curves = heap.take(BINS * columns * rows);
  const offsets = heap.take(4 * tile.width * columns);
  const counts = heap.take(4 * BINS);
  for (let x = 0; x < tile.width * columns; x++) heap.int32[(offsets >> 2) + x] = 3 * reflect(x, size.width);
  const bins = new Int32Array(heap.bytes.buffer, counts, BINS);
  const levels = new Uint8ClampedArray(heap.bytes.buffer, curves, BINS * columns * rows);
  const area = tile.width * tile.height;
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      bins.fill(0);
      for (let y = row * tile.height; y < (row + 1) * tile.height; y++) {
        const start = pixels + 3 * size.width * reflect(y, size.height);
        heap.kernels.countLevels(counts, start, offsets + 4 * column * tile.width, tile.width);
      }
      clipBins(bins, Math.max(Math.floor((clipLimit * area) / BINS), 1));
      for (let bin = 0, below = 0; bin < BINS; bin++) levels[at++] = ((below += bins[bin]) * 255) / area;
    }
  }
  return curves;
}

/** Cuts the bins at the limit, and deals what was cut evenly among all. */
function clipBins(bins: Int32Array, limit: number): void {
  const excess = bins.reduce((sum, count) => sum + Math.max(count - limit, 0), 0);
  for (let bin = 0; bin < BINS; bin++) bins[bin] = Math.min(bins[bin], limit) + Math.floor(excess / BINS);
  const rest = excess % BINS;
  for (let dealt = 0; dealt < rest; dealt++) bins[dealt * Math.floor(BINS / rest)]++;
}
