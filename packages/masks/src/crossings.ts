import { writer } from './run-writer.js';
import { Scratch } from './scratch.js';
import type { Runs, Size } from './types.js';

const LONGEST_INSERTION_SORT = 24;

/** Collects, in any order, the rows at which a closed outline crosses each column, and fills between them. */
class Crossings {
  private readonly pairScratch = new Scratch();
  private readonly bucketScratch = new Scratch();
  private readonly rowScratch = new Scratch();
  private pairs = this.pairScratch.reserve(0);
  private length = 0;

  get count(): number {
    return this.length >> 1;
  }

  begin(): void {
    this.length = 0;
  }

  /** The mask changes value in `column` just above `row`, which is from 0 to the height. */
  add(column: number, row: number): void {
    const { length } = this;
    if (length + 2 > this.pairs.length) this.pairs = this.pairScratch.reserve(length + 2);
    this.pairs[length] = column;
    this.pairs[length + 1] = row;
    this.length = length + 2;
  }

  /** Fills by the even-odd rule. A counting sort by column leaves only a handful of rows to order in each. */
  finish(size: Size): Runs {
    const { pairs, length } = this;
    writer.begin();
    if (length === 0) return writer.finish(size);

    let left = pairs[0];
    let right = left;
    for (let index = 2; index < length; index += 2) {
      left = Math.min(left, pairs[index]);
      right = Math.max(right, pairs[index]);
    }
    const columns = right - left + 1;
    const cursors = this.bucketScratch.reserve(columns + 1).fill(0, 0, columns + 1);
    for (let index = 0; index < length; index += 2) cursors[pairs[index] - left + 1]++;
    for (let column = 1; column < columns; column++) cursors[column] += cursors[column - 1];
    const rows = this.rowScratch.reserve(length >> 1);
    for (let index = 0; index < length; index += 2) rows[cursors[pairs[index] - left]++] = pairs[index + 1];

    const { height } = size;
    for (let column = 0, start = 0; column < columns; column++) {
      const end = cursors[column];
      const top = (left + column) * height;
      if (end - start === 2) {
        // Most columns hold one span.
        writer.change(top + Math.min(rows[start], rows[start + 1]));
        writer.change(top + Math.max(rows[start], rows[start + 1]));
        start = end;
        continue;
      }
      sortRange(rows, start, end);
      for (; start < end; start++) writer.change(top + rows[start]);
    }
    return writer.finish(size);
  }
}

function sortRange(values: Int32Array, start: number, end: number): void {
  if (end - start > LONGEST_INSERTION_SORT) {
    values.subarray(start, end).sort();
    return;
  }
  for (let index = start + 1; index < end; index++) {
    const value = values[index];
    let slot = index;
    for (; slot > start && values[slot - 1] > value; slot--) values[slot] = values[slot - 1];
    values[slot] = value;
  }
}

export const crossings = new Crossings();
