// Linear filters on rows of interleaved RGB bytes, whose edges the driver has extended.
import { keep, rounded, ROUNDER } from './constants';

function mix(sums: v128, weight: v128, own: v128, ownWeight: v128, rounder: v128): v128 {
  const around = f32x4.mul(f32x4.convert_i32x4_s(sums), weight);
  return rounded(f32x4.add(around, f32x4.mul(f32x4.convert_i32x4_s(own), ownWeight)), rounder);
}

function mixWords(sums: v128, weight: v128, own: v128, ownWeight: v128, rounder: v128): v128 {
  return i16x8.narrow_i32x4_s(
    mix(i32x4.extend_low_i16x8_u(sums), weight, i32x4.extend_low_i16x8_u(own), ownWeight, rounder),
    mix(i32x4.extend_high_i16x8_u(sums), weight, i32x4.extend_high_i16x8_u(own), ownWeight, rounder),
  );
}

/** out = weight x the sum of the rows at `taps` + centerWeight x center. `taps` holds 1 to 257 addresses. */
export function sparseRow(
  out: usize, count: usize, taps: usize, tapCount: usize, weight: f32, center: usize, centerWeight: f32,
): void {
  const rounder = keep(ROUNDER);
  const around = keep(weight);
  const own = keep(centerWeight);
  const end = taps + 4 * tapCount;
  for (let x: usize = 0; x < count; x += 16) {
    let low = i16x8.splat(0);
    let high = low;
    let tap = taps;
    do {
      const from = load<usize>(tap) + x;
      low = i16x8.add(low, v128.load8x8_u(from));
      high = i16x8.add(high, v128.load8x8_u(from, 8));
      tap += 4;
    } while (tap < end);
    low = mixWords(low, around, v128.load8x8_u(center + x), own, rounder);
    high = mixWords(high, around, v128.load8x8_u(center + x, 8), own, rounder);
    v128.store(out + x, i8x16.narrow_i16x8_u(low, high));
  }
}

/** Adds one row of bytes to 16-bit sums, and takes another away. */
export function addToColumns(sums: usize, count: usize, entering: usize, leaving: usize): void {
  for (let x: usize = 0; x < count; x += 16, sums += 32) {
    const low = i16x8.sub(v128.load8x8_u(entering + x), v128.load8x8_u(leaving + x));
    const high = i16x8.sub(v128.load8x8_u(entering + x, 8), v128.load8x8_u(leaving + x, 8));
    v128.store(sums, i16x8.add(v128.load(sums), low));
    v128.store(sums, i16x8.add(v128.load(sums, 16), high), 16);
  }
}

/** The means of squares, from the 16-bit sums of their columns. A vector holds one pixel, and a spare lane. */
export function boxRow(out: usize, width: usize, sums: usize, size: usize): void {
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
