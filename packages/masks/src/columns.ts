import { Scratch } from './scratch.js';
import type { Runs } from './types.js';

/** A mask cut into its columns, from the first that has foreground to the last. */
export interface Columns {
  readonly left: number;
  readonly count: number;
  /** Column `left + i` owns `rows[starts[i]]` up to `rows[starts[i + 1]]`. */
  readonly starts: Int32Array;
  /** Pairs of a first foreground row and the row after the last. */
  readonly rows: Int32Array;
}

const startScratch = new Scratch();
const rowScratch = new Scratch();
const sideScratch = new Scratch();

/** The result lives in shared memory and is valid until the next call. */
export function splitColumns({ counts, width, height }: Runs): Columns {
  const left = Math.floor(counts[0] / height) | 0;
  const starts = startScratch.reserve(width - left + 2);
  const rows = rowScratch.reserve(counts.length + 2 * (width - left));
  let column = 0;
  let length = 0;
  // Not `-left * height`, whose -0 would make V8 count in doubles.
  let row = 0 - left * height;
  starts[0] = 0;
  for (let index = 1; index < counts.length; index += 2) {
    for (row += counts[index - 1]; row >= height; row -= height) starts[++column] = length;
    rows[length++] = row;
    for (row += counts[index]; row > height; row -= height) {
      rows[length++] = height;
      starts[++column] = length;
      rows[length++] = 0;
    }
    rows[length++] = row;
  }
  starts[column + 1] = length;
  return { left, count: length === 0 ? 0 : column + 1, starts, rows };
}

/** The upright parts of a mask's outline: triples of x, top and bottom, by rising x. */
export interface Sides {
  readonly values: Int32Array;
  readonly length: number;
}

/** Finds where each column differs from the one before. The result is valid until the next call. */
export function findSides({ left, count, starts, rows }: Columns): Sides {
  const values = sideScratch.reserve(3 * starts[count]);
  let length = 0;
  for (let column = 0; column <= count; column++) {
    const middle = starts[column];
    const end = column < count ? starts[column + 1] : middle;
    let before = column > 0 ? starts[column - 1] : middle;
    let after = middle;
    // Merged in order, the rows of both columns pair up into the stretches that only one of them covers.
    while (before < middle || after < end) {
      const top = after === end || (before < middle && rows[before] < rows[after]) ? rows[before++] : rows[after++];
      const bottom = after === end || (before < middle && rows[before] < rows[after]) ? rows[before++] : rows[after++];
      if (top === bottom) continue;
      values[length++] = left + column;
      values[length++] = top;
      values[length++] = bottom;
    }
  }
  return { values, length };
}
