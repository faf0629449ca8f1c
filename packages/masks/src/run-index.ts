import { expectSameSize } from './checks.js';
import { writer } from './run-writer.js';
import type { Runs } from './types.js';

/** A mask that is searched, not walked, so that using it costs little however many runs it has. */
export interface RunIndex {
  /** Whether the pixel under a point is foreground. A point on or past a far edge belongs to the last pixel. */
  holds(x: number, y: number): boolean;
  /** The same as `difference(other, mask)`. */
  cutFrom(other: Runs): Runs;
}

/** Prepares a mask that will meet many points or small masks. */
export function indexRuns(runs: Runs): RunIndex {
  const { width, height } = runs;
  const ends = new Int32Array(runs.counts);
  for (let index = 1; index < ends.length; index++) ends[index] += ends[index - 1];
  return {
    holds(x, y) {
      const position = Math.min(Math.floor(x), width - 1) * height + Math.min(Math.floor(y), height - 1);
      return x >= 0 && y >= 0 && runAt(ends, position, 0) % 2 === 1;
    },
    cutFrom(other) {
      expectSameSize(other, runs);
      return subtract(other, ends);
    },
  };
}

function subtract(runs: Runs, ends: Int32Array): Runs {
  const { counts } = runs;
  let end = 0;
  let run = 0;
  writer.begin();
  for (let index = 1; index < counts.length; index += 2) {
    const start = end + counts[index - 1];
    end = start + counts[index];
    run = runAt(ends, start, run);
    if (run % 2 === 0) writer.change(start);
    while (ends[run] < end) writer.change(ends[run++]);
    if (run % 2 === 0) writer.change(end);
  }
  return writer.finish(runs);
}

/** The run, from `low` on, that holds a position. Steps double before they halve, so a near run is found soonest. */
function runAt(ends: Int32Array, position: number, low: number): number {
  const last = ends.length - 1;
  let high = low;
  for (let step = 1; high < last && ends[high] <= position; step *= 2) {
    low = high + 1;
    high = Math.min(high + step, last);
  }
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ends[middle] <= position) low = middle + 1;
    else high = middle;
  }
  return low;
}
