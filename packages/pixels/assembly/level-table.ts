// Replaces bytes by a table's. SIMD cannot look up 256 entries, so unless the table is a line, they go two at a time,
// through a table of all pairs.
import { followLine, Line, planLine } from './level-line';

// A plan starts with a Line. These follow it.
const IS_LINE = 48;
const PAIRS = 64;

/** Makes 65,536 entries of two bytes from 256 of one. */
function pairTable(out: usize, table: usize): void {
  for (let second: usize = 0; second < 256; second++) {
    const high = i16x8.splat(<i16>load<u8>(table + second) << 8);
    for (let first: usize = 0; first < 256; first += 8, out += 16) {
      v128.store(out, v128.or(v128.load8x8_u(table + first), high));
    }
  }
}

function lookUpFour(out: usize, bytes: usize, pairs: usize): void {
  store<u16>(out, load<u16>(pairs + 2 * <usize>load<u16>(bytes)));
  store<u16>(out, load<u16>(pairs + 2 * <usize>load<u16>(bytes, 2)), 2);
  store<u16>(out, load<u16>(pairs + 2 * <usize>load<u16>(bytes, 4)), 4);
  store<u16>(out, load<u16>(pairs + 2 * <usize>load<u16>(bytes, 6)), 6);
}

function lookUpPairs(out: usize, count: usize, bytes: usize, pairs: usize): void {
  for (const end = out + count; out < end; out += 16, bytes += 16) {
    inline.always(lookUpFour(out, bytes, pairs));
    inline.always(lookUpFour(out + 8, bytes + 8, pairs));
  }
}

/** `table` is 256 bytes, and may be the line gain x level + offset. The plan takes 129 KiB. */
export function planLookUp(plan: usize, table: usize, gain: f64, offset: f64): void {
  const line = changetype<Line>(plan), trial = plan + PAIRS;
  planLine(line, gain, offset);
  for (let level: usize = 0; level < 256; level++) store<u8>(trial + level, level);
  followLine(trial, 256, trial, line);
  store<bool>(plan, memory.compare(trial, table, 256) == 0, IS_LINE);
  if (!load<bool>(plan, IS_LINE)) pairTable(plan + PAIRS, table);
}

export function lookUp(out: usize, count: usize, bytes: usize, plan: usize): void {
  if (load<bool>(plan, IS_LINE)) followLine(out, count, bytes, changetype<Line>(plan));
  else lookUpPairs(out, count, bytes, plan + PAIRS);
}

/** From `rows` rows of `count` bytes that are `step` apart, to rows that follow each other. */
export function lookUpRows(out: usize, count: usize, rows: i32, bytes: usize, step: usize, plan: usize): void {
  for (; rows > 0; rows--, out += count, bytes += step) lookUp(out, count, bytes, plan);
}
