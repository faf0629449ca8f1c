import type { Random, Size } from '@maskline/core';

const QUANTILES = 2 ** 16;

let quantiles: Float32Array | undefined;

/** The standard normal values that split the bell into equal shares. They reach 4.3 either way. */
function normalQuantiles(): Float32Array {
  const table = new Float32Array(QUANTILES);
  const step = 2 ** -12;
  for (let x = 0, area = 0, at = 0; at < QUANTILES / 2; x += step) {
    const density = (QUANTILES * Math.exp(-((x + step / 2) ** 2) / 2)) / Math.sqrt(2 * Math.PI);
    for (; at + 0.5 < area + density * step; at++) {
      table[2 * at] = x + (at + 0.5 - area) / density;
      table[2 * at + 1] = -table[2 * at];
    }
    area += density * step;
  }
  return table;
}

/** A draw for each value would be slow, so `random` seeds a xorshift, and a mask that sets it apart from other rows'. */
function fillNormal(values: Float32Array, random: Random): void {
  const table = (quantiles ??= normalQuantiles());
  const mask = random.integer(0, QUANTILES - 1) | 0;
  let state = random.integer(1, 2 ** 32 - 1) | 0;
  for (let at = 0; at < values.length; at++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    values[at] = table[(state >>> 16) ^ mask];
  }
}

/** Where a pixel's centre lies among those of a coarser grid. */
const onGrid = (index: number, length: number, cells: number): number =>
  Math.min(Math.max(((index + 0.5) * cells) / length - 0.5, 0), cells - 1);

/** The rows of standard normal noise that is drawn on `grid` and enlarged bilinearly. Each overwrites the last. */
export function* noiseRows(size: Size, grid: Size, channels: number, random: Random): Generator<Float32Array> {
  const row = new Float32Array(size.width * channels);
  if (grid.width === size.width && grid.height === size.height) {
    for (let y = 0; y < size.height; y++) {
      fillNormal(row, random);
      yield row;
    }
    return;
  }
  let [upper, lower] = [wideRow(size, grid, channels, random), wideRow(size, grid, channels, random)];
  for (let y = 0, top = 0; y < size.height; y++) {
    const place = onGrid(y, size.height, grid.height);
    for (; place >= top + 1; top++) [upper, lower] = [lower, wideRow(size, grid, channels, random)];
    blend(row, upper, lower, place - top);
    yield row;
  }
}

function blend(out: Float32Array, from: Float32Array, to: Float32Array, share: number): void {
  for (let i = 0; i < out.length; i++) out[i] = from[i] + share * (to[i] - from[i]);
}

/** One row of the grid, enlarged to the full width. */
function wideRow({ width }: Size, grid: Size, channels: number, random: Random): Float32Array {
  // The spare cell is read with a weight of 0.
  const cells = new Float32Array((grid.width + 1) * channels);
  fillNormal(cells, random);
  const row = new Float32Array(width * channels);
  for (let x = 0, at = 0; x < width; x++) {
    const place = onGrid(x, width, grid.width);
    const left = Math.floor(place);
    for (let i = left * channels; i < (left + 1) * channels; i++) {
      row[at++] = cells[i] + (place - left) * (cells[i + channels] - cells[i]);
    }
  }
  return row;
}
