import type { RawPicture, Size } from '@maskline/core';

interface Grid {
  readonly columns: number;
  readonly rows: number;
}

const BINS = 256;

/** Equalises the first of three channels in place. Each pixel blends the curves of the four nearest tiles. */
export function equalizeTiles(picture: RawPicture, grid: Grid, clipLimit: number): void {
  const { width, height, data } = picture;
  const { columns, rows } = grid;
  // As in OpenCV, if either side does not divide, both grow.
  const spare = width % columns === 0 && height % rows === 0 ? 0 : 1;
  const tile = { width: Math.floor(width / columns) + spare, height: Math.floor(height / rows) + spare };
  const curves = tileCurves(picture, grid, tile, clipLimit);
  const across = neighbours(width, tile.width, columns, BINS);
  const down = neighbours(height, tile.height, rows, BINS * columns);
  const { before, after, share } = across;
  for (let y = 0, at = 0; y < height; y++) {
    const [above, below, lowerShare] = [down.before[y], down.after[y], down.share[y]];
    for (let x = 0; x < width; x++, at += 3) {
      const left = before[x] + data[at];
      const right = after[x] + data[at];
      const upper = curves[above + left] + share[x] * (curves[above + right] - curves[above + left]);
      const lower = curves[below + left] + share[x] * (curves[below + right] - curves[below + left]);
      data[at] = upper + lowerShare * (lower - upper) + 0.5;
    }
  }
}

interface Neighbours {
  readonly before: Int32Array;
  readonly after: Int32Array;
  /** The weight of `after`. */
  readonly share: Float64Array;
}

/** For each pixel along a side, where the curves start of the tiles whose centres it lies between. */
function neighbours(length: number, tileSide: number, tiles: number, stride: number): Neighbours {
  const places = Float64Array.from({ length }, (_, index) => index / tileSide - 0.5);
  return {
    before: Int32Array.from(places, (place) => stride * Math.max(Math.floor(place), 0)),
    after: Int32Array.from(places, (place) => stride * Math.min(Math.floor(place) + 1, tiles - 1)),
    share: places.map((place) => place - Math.floor(place)),
  };
}

/** The pixels that a side stands for, when it is reflected about its last one to reach `grown`. */
function mirrored(length: number, grown: number): Int32Array {
  const last = length - 1;
  return Int32Array.from({ length: grown }, (_, index) => last && last - Math.abs((index % (2 * last)) - last));
}

function tileCurves({ width, height, data }: RawPicture, grid: Grid, tile: Size, clipLimit: number): Uint8Array {
  const xs = mirrored(width, tile.width * grid.columns);
  const ys = mirrored(height, tile.height * grid.rows);
  const area = tile.width * tile.height;
  const curves = new Uint8ClampedArray(BINS * grid.columns * grid.rows);
  const bins = new Int32Array(BINS);
  for (let top = 0, at = 0; top < ys.length; top += tile.height) {
    for (let left = 0; left < xs.length; left += tile.width) {
      bins.fill(0);
      for (let y = top; y < top + tile.height; y++) {
        const row = ys[y] * width;
        for (let x = left; x < left + tile.width; x++) bins[data[3 * (row + xs[x])]]++;
      }
      clipBins(bins, Math.max(Math.floor((clipLimit * area) / BINS), 1));
      for (let bin = 0, below = 0; bin < BINS; bin++) curves[at++] = ((below += bins[bin]) * 255) / area;
    }
  }
  return new Uint8Array(curves.buffer);
}

/** Cuts the bins at the limit, and deals what was cut evenly among all. */
function clipBins(bins: Int32Array, limit: number): void {
  const excess = bins.reduce((sum, count) => sum + Math.max(count - limit, 0), 0);
  for (let bin = 0; bin < BINS; bin++) bins[bin] = Math.min(bins[bin], limit) + Math.floor(excess / BINS);
  const rest = excess % BINS;
  for (let dealt = 0; dealt < rest; dealt++) bins[dealt * Math.floor(BINS / rest)]++;
}
