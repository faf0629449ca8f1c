// The second half of a resize: weighted sums of planes of fine levels. These write whole groups of up to 16 values.
// `rows` lists the addresses of an even number of planes, and `offset` is added to each.
import { FINE_BITS, keepWord } from './constants';
import { UNIT_BITS } from './taps';
import { highPairs, lowPairs, scaled } from './vectors';

const SUM_BITS = UNIT_BITS + FINE_BITS;

function lowSum(a: v128, b: v128, weights: v128): v128 {
  return i32x4.dot_i16x8_s(lowPairs(a, b), weights);
}

function highSum(a: v128, b: v128, weights: v128): v128 {
  return i32x4.dot_i16x8_s(highPairs(a, b), weights);
}

/** Halves round up. */
function levels(low: v128, high: v128, zero: v128): v128 {
  return i16x8.avgr_u(i16x8.narrow_i32x4_s(i32x4.shr_s(low, SUM_BITS - 1), i32x4.shr_s(high, SUM_BITS - 1)), zero);
}

/** out = bias + gain x the sum of two planes. */
export function twoToFloats(out: usize, count: usize, a: usize, b: usize, weights: i32, gain: f32, bias: f32): void {
  const pair = i32x4.splat(weights);
  const gains = f32x4.splat(gain / <f32>(1 << SUM_BITS));
  const biases = f32x4.splat(bias);
  const end = out + count * 4;
  do {
    const earlyA = v128.load(a);
    const earlyB = v128.load(b);
    v128.store(out, scaled(lowSum(earlyA, earlyB, pair), gains, biases));
    v128.store(out, scaled(highSum(earlyA, earlyB, pair), gains, biases), 16);
    const lateA = v128.load(a, 16);
    const lateB = v128.load(b, 16);
    v128.store(out, scaled(lowSum(lateA, lateB, pair), gains, biases), 32);
    v128.store(out, scaled(highSum(lateA, lateB, pair), gains, biases), 48);
    out += 64;
    a += 32;
    b += 32;
  } while (out < end);
}

/** As `twoToFloats`, for four planes. */
export function fourToFloats(
  out: usize, count: usize, rows: usize, offset: usize, weights: usize, gain: f32, bias: f32,
): void {
  const firstPair = v128.load32_splat(weights);
  const lastPair = v128.load32_splat(weights, 4);
  const gains = f32x4.splat(gain / <f32>(1 << SUM_BITS));
  const biases = f32x4.splat(bias);
  const first = load<usize>(rows);
  const second = load<usize>(rows, 4);
  const third = load<usize>(rows, 8);
  const fourth = load<usize>(rows, 12);
  const end = out + count * 4;
  do {
    const a = v128.load(first + offset);
    const b = v128.load(second + offset);
    const c = v128.load(third + offset);
    const d = v128.load(fourth + offset);
    v128.store(out, scaled(i32x4.add(lowSum(a, b, firstPair), lowSum(c, d, lastPair)), gains, biases));
    v128.store(out, scaled(i32x4.add(highSum(a, b, firstPair), highSum(c, d, lastPair)), gains, biases), 16);
    out += 32;
    offset += 16;
  } while (out < end);
}

export function twoToBytes(out: usize, count: usize, a: usize, b: usize, weights: i32): void {
  const pair = i32x4.splat(weights);
  const zero = keepWord(0);
  const end = out + count;
  do {
    const earlyA = v128.load(a);
    const earlyB = v128.load(b);
    const lateA = v128.load(a, 16);
    const lateB = v128.load(b, 16);
    const early = levels(lowSum(earlyA, earlyB, pair), highSum(earlyA, earlyB, pair), zero);
    const late = levels(lowSum(lateA, lateB, pair), highSum(lateA, lateB, pair), zero);
    v128.store(out, i8x16.narrow_i16x8_u(early, late));
    out += 16;
    a += 32;
    b += 32;
  } while (out < end);
}

export function fourToBytes(out: usize, count: usize, rows: usize, offset: usize, weights: usize): void {
  const firstPair = v128.load32_splat(weights);
  const lastPair = v128.load32_splat(weights, 4);
  const zero = keepWord(0);
  const first = load<usize>(rows);
  const second = load<usize>(rows, 4);
  const third = load<usize>(rows, 8);
  const fourth = load<usize>(rows, 12);
  const end = out + count;
  do {
    const a = v128.load(first + offset);
    const b = v128.load(second + offset);
    const c = v128.load(third + offset);
    const d = v128.load(fourth + offset);
    const low = i32x4.add(lowSum(a, b, firstPair), lowSum(c, d, lastPair));
    const words = levels(low, i32x4.add(highSum(a, b, firstPair), highSum(c, d, lastPair)), zero);
    v128.store64_lane(out, i8x16.narrow_i16x8_u(words, words), 0);
    out += 8;
    offset += 16;
  } while (out < end);
}

/** Any number of planes to fine levels. */
export function sumRows(out: usize, count: usize, rows: usize, offset: usize, weights: usize, taps: i32): void {
  const half = i32x4.splat(1 << (UNIT_BITS - 1));
  for (const end = out + count * 2; out < end; out += 32, offset += 32) {
    let first = half;
    let second = half;
    let third = half;
    let fourth = half;
    for (let tap = 0; tap < taps; tap += 2) {
      const pair = v128.load32_splat(weights + 2 * tap);
      const a = load<usize>(rows + 4 * tap) + offset;
      const b = load<usize>(rows + 4 * tap, 4) + offset;
      const earlyA = v128.load(a);
      const earlyB = v128.load(b);
      const lateA = v128.load(a, 16);
      const lateB = v128.load(b, 16);
      first = i32x4.add(first, lowSum(earlyA, earlyB, pair));
      second = i32x4.add(second, highSum(earlyA, earlyB, pair));
      third = i32x4.add(third, lowSum(lateA, lateB, pair));
      fourth = i32x4.add(fourth, highSum(lateA, lateB, pair));
    }
    v128.store(out, i16x8.narrow_i32x4_s(i32x4.shr_s(first, UNIT_BITS), i32x4.shr_s(second, UNIT_BITS)));
    v128.store(out, i16x8.narrow_i32x4_s(i32x4.shr_s(third, UNIT_BITS), i32x4.shr_s(fourth, UNIT_BITS)), 16);
  }
}
