import { expectSameSize } from './checks.js';
import { writer } from './run-writer.js';
import type { Runs } from './types.js';

// A pixel is in one of four states: bit 0 says that `a` covers it, bit 1 that `b` does.
const ONLY_A = 1 << 0b01;
const ONLY_B = 1 << 0b10;
const BOTH = 1 << 0b11;

/** The pixels in either mask. */
export function union(a: Runs, b: Runs): Runs {
  return combine(a, b, ONLY_A | ONLY_B | BOTH);
}

/** The pixels in both masks. */
export function intersection(a: Runs, b: Runs): Runs {
  return combine(a, b, BOTH);
}

/** The pixels of `a` that are not in `b`. */
export function difference(a: Runs, b: Runs): Runs {
  return combine(a, b, ONLY_A);
}

function combine(a: Runs, b: Runs, keptStates: number): Runs {
  expectSameSize(a, b);
  const total = a.width * a.height;
  const countsA = a.counts;
  const countsB = b.counts;
  let indexA = 0;
  let indexB = 0;
  let endA = countsA[0];
  let endB = countsB[0];
  let kept = 0;
  writer.begin();
  for (let position = Math.min(endA, endB); position < total; position = Math.min(endA, endB)) {
    if (endA === position) endA += countsA[++indexA];
    if (endB === position) endB += countsB[++indexB];
    const keep = (keptStates >> ((indexA & 1) | ((indexB & 1) << 1))) & 1;
    if (keep !== kept) writer.change(position);
    kept = keep;
  }
  return writer.finish(a);
}
