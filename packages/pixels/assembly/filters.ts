// Linear filters on rows of interleaved RGB bytes, whose edges are extended.
import { keep, keepWord, rounded, ROUNDER } from './constants';
import { copyLine } from './rows';

/** Copies a row, with `radius` more pixels at each end. `standIns` has the offset in the row of each of those. */
export function extendRow(out: usize, row: usize, count: usize, standIns: usize, radius: usize): void {
  // A pixel is stored with a fourth byte, so the order is from left to right.
  for (let i: usize = 0; i < radius; i++, out += 3) store<u32>(out, load<u32>(row + load<usize>(standIns + 4 * i)));
  for (let x: usize = 0; x < count; x += 64) inline.always(copyLine(out + x, row + x));
  out += count;
  standIns += 4 * radius;
  for (let i: usize = 0; i < radius; i++, out += 3) store<u32>(out, load<u32>(row + load<usize>(standIns + 4 * i)));
}

function weighted(integers: v128, weight: v128): v128 {
  return f32x4.mul(f32x4.convert_i32x4_s(integers), weight);
}

/** Eight levels, from the sums of their taps and the bytes at `center`. */
function mixWords(sums: v128, weight: v128, hasCenter: bool, center: usize, centerWeight: v128, rounder: v128): v128 {
  let low = weighted(i32x4.extend_low_i16x8_u(sums), weight);
  let high = weighted(i32x4.extend_high_i16x8_u(sums), weight);
  if (hasCenter) {
    const own = v128.load8x8_u(center);
    low = f32x4.add(low, weighted(i32x4.extend_low_i16x8_u(own), centerWeight));
    high = f32x4.add(high, weighted(i32x4.extend_high_i16x8_u(own), centerWeight));
  }
  return i16x8.narrow_i32x4_s(rounded(low, rounder), rounded(high, rounder));
}

/** out = weight x the sum of the rows at `taps` + centerWeight x center. `taps` holds 1 to 257 addresses. */
export function sparseRow(
  out: usize, count: usize, taps: usize, tapCount: usize, weight: f32, center: usize, centerWeight: f32,
): void {
  const rounder = keep(ROUNDER);
  const around = keep(weight);
  const own = keep(centerWeight);
  const hasCenter = centerWeight != 0;
  const end = taps + 4 * tapCount;
  for (let x: usize = 0; x < count; x += 32) {
    let from = load<usize>(taps) + x;
    let a = v128.load8x8_u(from), b = v128.load8x8_u(from, 8);
    let c = v128.load8x8_u(from, 16), d = v128.load8x8_u(from, 24);
    for (let tap = taps + 4; tap < end; tap += 4) {
      from = load<usize>(tap) + x;
      a = i16x8.add(a, v128.load8x8_u(from));
      b = i16x8.add(b, v128.load8x8_u(from, 8));
      c = i16x8.add(c, v128.load8x8_u(from, 16));
      d = i16x8.add(d, v128.load8x8_u(from, 24));
    }
    a = inline.always(mixWords(a, around, hasCenter, center + x, own, rounder));
    b = inline.always(mixWords(b, around, hasCenter, center + x + 8, own, rounder));
    c = inline.always(mixWords(c, around, hasCenter, center + x + 16, own, rounder));
    d = inline.always(mixWords(d, around, hasCenter, center + x + 24, own, rounder));
    v128.store(out + x, i8x16.narrow_i16x8_u(a, b));
    v128.store(out + x, i8x16.narrow_i16x8_u(c, d), 16);
  }
}

/** Adds one row of bytes to 16-bit sums, and takes another away. */
export function addToColumns(sums: usize, count: usize, entering: usize, leaving: usize): void {
  const end = entering + count;
  do {
    const a = i16x8.sub(v128.load8x8_u(entering), v128.load8x8_u(leaving));
    const b = i16x8.sub(v128.load8x8_u(entering, 8), v128.load8x8_u(leaving, 8));
    const c = i16x8.sub(v128.load8x8_u(entering, 16), v128.load8x8_u(leaving, 16));
    const d = i16x8.sub(v128.load8x8_u(entering, 24), v128.load8x8_u(leaving, 24));
    v128.store(sums, i16x8.add(v128.load(sums), a));
    v128.store(sums, i16x8.add(v128.load(sums, 16), b), 16);
    v128.store(sums, i16x8.add(v128.load(sums, 32), c), 32);
    v128.store(sums, i16x8.add(v128.load(sums, 48), d), 48);
    entering += 32;
    leaving += 32;
    sums += 64;
  } while (entering < end);
}

/** The means of squares, from the 16-bit sums of their columns. */
export function boxRow(out: usize, width: usize, sums: usize, size: usize): void {
  if (size == 3) inline.always(smallBoxRow(out, width, sums, 3, 3));
  else if (size == 5) inline.always(smallBoxRow(out, width, sums, 5, 4));
  else if (size == 7) inline.always(smallBoxRow(out, width, sums, 7, 5));
  else slidingBoxRow(out, width, sums, size);
}

function sumAcross(sums: usize, size: i32): v128 {
  let total = i16x8.add(i16x8.add(v128.load(sums), v128.load(sums, 6)), v128.load(sums, 12));
  if (size > 3) total = i16x8.add(total, i16x8.add(v128.load(sums, 18), v128.load(sums, 24)));
  if (size > 5) total = i16x8.add(total, i16x8.add(v128.load(sums, 30), v128.load(sums, 36)));
  return total;
}

/** As `sparseRow` for all the taps of a square of 3, from the 16-bit sums of its columns. */
export function nineRow(out: usize, count: usize, sums: usize, weight: f32, center: usize, centerWeight: f32): void {
  const rounder = keep(ROUNDER);
  const around = keep(weight);
  const own = keep(centerWeight);
  const end = out + count;
  do {
    const first = inline.always(sumAcross(sums, 3)), second = inline.always(sumAcross(sums + 16, 3));
    const low = inline.always(mixWords(first, around, true, center, own, rounder));
    const high = inline.always(mixWords(second, around, true, center + 8, own, rounder));
    v128.store(out, i8x16.narrow_i16x8_u(low, high));
    sums += 32;
    center += 16;
    out += 16;
  } while (out < end);
}

/**
 * `shift` is the whole part of the area's binary logarithm. For totals below 2^14, the multiplication's rounding makes
 * up for what the reciprocal lacks, so the division is exact.
 */
function smallBoxRow(out: usize, width: usize, sums: usize, size: i32, shift: i32): void {
  const half = keepWord((size * size) >> 1);
  const reciprocal = keepWord((1 << (15 + shift)) / (size * size));
  const end = out + 3 * width;
  do {
    const low = i16x8.q15mulr_sat_s(i16x8.add(inline.always(sumAcross(sums, size)), half), reciprocal);
    const high = i16x8.q15mulr_sat_s(i16x8.add(inline.always(sumAcross(sums + 16, size)), half), reciprocal);
    v128.store(out, i8x16.narrow_i16x8_u(i16x8.shr_u(low, shift), i16x8.shr_u(high, shift)));
    sums += 32;
    out += 16;
  } while (out < end);
}

/** A vector holds one pixel, and a spare lane. */
function slidingBoxRow(out: usize, width: usize, sums: usize, size: usize): void {
  const rounder = keep(ROUNDER);
  const share = keep(1 / <f32>(size * size));
  const reach = (size - 1) * 6;
  let total = i32x4.splat(0);
  for (let at: usize = 0; at < reach; at += 6) total = i32x4.add(total, v128.load16x4_u(sums + at));
  const end = out + 3 * width;
  do {
    total = i32x4.add(total, v128.load16x4_u(sums + reach));
    const mean = rounded(f32x4.mul(f32x4.convert_i32x4_s(total), share), rounder);
    const words = i16x8.narrow_i32x4_s(mean, mean);
    v128.store32_lane(out, i8x16.narrow_i16x8_u(words, words), 0);
    total = i32x4.sub(total, v128.load16x4_u(sums));
    sums += 6;
    out += 3;
  } while (out < end);
}
