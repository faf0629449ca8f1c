import type { Random, RawPicture, Size } from '@maskline/core';

interface Noise {
  readonly sigma: number;
  readonly mean: number;
  readonly channels: number;
  /** Where it is drawn. */
  readonly grid: Size;
}

/** Noise is in whole numbers with this many bits of fraction, which add to levels several times faster than floats. */
const FRACTION_BITS = 8;
const ONE = 1 << FRACTION_BITS;
const HALF = ONE >> 1;

const QUANTILES = 2 ** 13;

/** Edits the picture. */
export function addNoise(picture: RawPicture, noise: Noise, random: Random): RawPicture {
  const { data, width } = picture;
  const levels = new Uint8Array(data.buffer, data.byteOffset, data.length);
  let at = 0;
  for (const row of noiseRows(picture, noise, random)) {
    addRow(levels.subarray(at, (at += 3 * width)), row, noise.channels === 3);
  }
  return picture;
}

function addRow(levels: Uint8Array, row: Int32Array, perChannel: boolean): void {
  for (let at = 0; at < levels.length; at++) {
    const level = levels[at] + ((row[perChannel ? at : (at / 3) | 0] + HALF) >> FRACTION_BITS);
    // Clamps with no branch, which noise would make unpredictable.
    levels[at] = (level & ~(level >> 31)) | ((255 - level) >> 31);
  }
}

let quantiles: Float32Array | undefined;

/** The standard normal values that split the bell into equal shares. They reach 3.8 either way. */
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

type Fill = (values: Int32Array) => void;

function normalFill({ sigma, mean }: Noise, random: Random): Fill {
  const standard = (quantiles ??= normalQuantiles());
  const table = new Int32Array(QUANTILES);
  for (let i = 0; i < QUANTILES; i++) table[i] = (mean + sigma * standard[i]) * ONE;
  return (values) => fillFrom(table, values, random.integer(1, 2 ** 32 - 1), random.integer(0, QUANTILES - 1));
}

/** A draw for each value would be slow, so a xorshift gives two a step. `mask` sets it apart from other rows'. */
function fillFrom(table: Int32Array, values: Int32Array, seed: number, mask: number): void {
  let state = seed | 0;
  for (let at = 0; at < values.length; at += 2) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    values[at] = table[((state >>> 16) ^ mask) & (QUANTILES - 1)];
    if (at + 1 < values.length) values[at + 1] = table[(state ^ mask) & (QUANTILES - 1)];
  }
}

/** Where a pixel's centre lies among those of a coarser grid. */
const onGrid = (index: number, length: number, cells: number): number =>
  Math.min(Math.max(((index + 0.5) * cells) / length - 0.5, 0), cells - 1);

/** The rows of normal noise that is drawn on its grid and enlarged bilinearly. Each overwrites the last. */
function* noiseRows(size: Size, noise: Noise, random: Random): Generator<Int32Array> {
  const { grid, channels } = noise;
  const fill = normalFill(noise, random);
  const row = new Int32Array(size.width * channels);
  if (grid.width === size.width && grid.height === size.height) {
    for (let y = 0; y < size.height; y++) {
      fill(row);
      yield row;
    }
    return;
  }
  let [upper, lower] = [wideRow(size, noise, fill), wideRow(size, noise, fill)];
  for (let y = 0, top = 0; y < size.height; y++) {
    const place = onGrid(y, size.height, grid.height);
    for (; place >= top + 1; top++) [upper, lower] = [lower, wideRow(size, noise, fill)];
    blend(row, upper, lower, place - top);
    yield row;
  }
}

function blend(out: Int32Array, from: Int32Array, to: Int32Array, share: number): void {
  for (let i = 0; i < out.length; i++) out[i] = from[i] + share * (to[i] - from[i]);
}

/** One row of the grid, enlarged to the full width. */
function wideRow({ width }: Size, { grid, channels }: Noise, fill: Fill): Int32Array {
  // The spare cell is read with a weight of 0.
  const cells = new Int32Array((grid.width + 1) * channels);
  fill(cells);
  const row = new Int32Array(width * channels);
  for (let x = 0, at = 0; x < width; x++) {
    const place = onGrid(x, width, grid.width);
    const left = Math.floor(place);
    for (let i = left * channels; i < (left + 1) * channels; i++) {
      row[at++] = cells[i] + (place - left) * (cells[i + channels] - cells[i]);
    }
  }
  return row;
}
