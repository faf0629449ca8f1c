// Filters a row of bytes from left to right, into three planes of fine levels. For the tables, see column-tables.ts.
import { FINE_BITS } from './constants';
import { UNIT_BITS } from './taps';

const TO_FINE = UNIT_BITS - FINE_BITS;

function tapPair(bytes: v128, pattern: v128, weights: v128): v128 {
  return i32x4.dot_i16x8_s(i8x16.swizzle(bytes, pattern), weights);
}

function fine(low: v128, high: v128): v128 {
  return i16x8.narrow_i32x4_s(i32x4.shr_s(low, TO_FINE), i32x4.shr_s(high, TO_FINE));
}

/** With a near table of one pair. A pixel's channels are `stride` apart, which for RGB is 1. */
export function filterTwoTaps(
  out: usize, outStride: usize, count: usize, from: usize, stride: usize, table: usize,
): void {
  for (const end = out + count * 2; out < end; out += 16, table += 96) {
    const low = from + load<u32>(table);
    const lowPattern = v128.load(table, 16);
    const lowWeights = v128.load(table, 32);
    const high = from + load<u32>(table, 48);
    const highPattern = v128.load(table, 64);
    const highWeights = v128.load(table, 80);
    v128.store(out, fine(
      tapPair(v128.load(low), lowPattern, lowWeights), tapPair(v128.load(high), highPattern, highWeights),
    ));
    v128.store(out + outStride, fine(
      tapPair(v128.load(low + stride), lowPattern, lowWeights),
      tapPair(v128.load(high + stride), highPattern, highWeights),
    ));
    v128.store(out + 2 * outStride, fine(
      tapPair(v128.load(low + 2 * stride), lowPattern, lowWeights),
      tapPair(v128.load(high + 2 * stride), highPattern, highWeights),
    ));
  }
}

function twoPairs(early: v128, late: v128, pattern: v128, first: v128, second: v128): v128 {
  return i32x4.add(tapPair(early, pattern, first), tapPair(late, pattern, second));
}

/** Straight from RGB, with a near table of two pairs. */
export function filterFourTaps(out: usize, outStride: usize, count: usize, rgb: usize, table: usize): void {
  for (const end = out + count * 2; out < end; out += 16, table += 128) {
    const low = rgb + load<u32>(table);
    const lowPattern = v128.load(table, 16);
    const lowFirst = v128.load(table, 32);
    const lowSecond = v128.load(table, 48);
    const high = rgb + load<u32>(table, 64);
    const highPattern = v128.load(table, 80);
    const highFirst = v128.load(table, 96);
    const highSecond = v128.load(table, 112);
    v128.store(out, fine(
      twoPairs(v128.load(low), v128.load(low, 6), lowPattern, lowFirst, lowSecond),
      twoPairs(v128.load(high), v128.load(high, 6), highPattern, highFirst, highSecond),
    ));
    v128.store(out + outStride, fine(
      twoPairs(v128.load(low, 1), v128.load(low, 7), lowPattern, lowFirst, lowSecond),
      twoPairs(v128.load(high, 1), v128.load(high, 7), highPattern, highFirst, highSecond),
    ));
    v128.store(out + 2 * outStride, fine(
      twoPairs(v128.load(low, 2), v128.load(low, 8), lowPattern, lowFirst, lowSecond),
      twoPairs(v128.load(high, 2), v128.load(high, 8), highPattern, highFirst, highSecond),
    ));
  }
}

/** From planes, with a near table of any number of pairs. */
export function filterNear(
  out: usize, outStride: usize, count: usize, planes: usize, stride: usize, table: usize, pairs: i32,
): void {
  for (const end = out + count * 2; out < end; out += 8) {
    let from = planes + load<u32>(table);
    const pattern = v128.load(table, 16);
    let red = i32x4.splat(0);
    let green = red;
    let blue = red;
    table += 32;
    for (const next = table + 16 * pairs; table < next; table += 16, from += 2) {
      const weights = v128.load(table);
      red = i32x4.add(red, tapPair(v128.load(from), pattern, weights));
      green = i32x4.add(green, tapPair(v128.load(from + stride), pattern, weights));
      blue = i32x4.add(blue, tapPair(v128.load(from + 2 * stride), pattern, weights));
    }
    const redAndGreen = fine(red, green);
    v128.store64_lane(out, redAndGreen, 0);
    v128.store64_lane(out + outStride, redAndGreen, 1);
    v128.store64_lane(out + 2 * outStride, fine(blue, blue), 0);
  }
}

function sumOfLanes(values: v128): i32 {
  const halves = i32x4.add(values, v128.shuffle<i32>(values, values, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}

/** From planes, one output and eight taps at a time, for strong shrinking. */
export function filterFar(
  out: usize, outStride: usize, count: usize, planes: usize, stride: usize, table: usize, octets: usize,
): void {
  for (const end = out + count * 2; out < end; out += 2) {
    let from = planes + load<u32>(table);
    let red = i32x4.splat(0);
    let green = red;
    let blue = red;
    table += 16;
    for (const next = table + 16 * octets; table < next; table += 16, from += 8) {
      const weights = v128.load(table);
      red = i32x4.add(red, i32x4.dot_i16x8_s(v128.load8x8_u(from), weights));
      green = i32x4.add(green, i32x4.dot_i16x8_s(v128.load8x8_u(from + stride), weights));
      blue = i32x4.add(blue, i32x4.dot_i16x8_s(v128.load8x8_u(from + 2 * stride), weights));
    }
    store<i16>(out, sumOfLanes(red) >> TO_FINE);
    store<i16>(out + outStride, sumOfLanes(green) >> TO_FINE);
    store<i16>(out + 2 * outStride, sumOfLanes(blue) >> TO_FINE);
  }
}
