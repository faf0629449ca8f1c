// Between interleaved and planar, and between bytes and floats.
import { keep, rounded, ROUNDER } from './constants';

// Swizzles whose patterns are loaded once stay in registers; V8 rebuilds a shuffle's pattern at each use.
const SPLIT = memory.data<i8>([
  0, 3, 6, 9, 12, 15, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
  -1, -1, -1, -1, -1, -1, 2, 5, 8, 11, 14, -1, -1, -1, -1, -1,
  -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 1, 4, 7, 10, 13,
], 16);
const INTERLEAVE = memory.data<i8>([0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11, -1, -1, -1, -1], 16);

function everyThird(from: usize, first: v128, second: v128, third: v128): v128 {
  const low = v128.or(i8x16.swizzle(v128.load(from), first), i8x16.swizzle(v128.load(from, 16), second));
  return v128.or(low, i8x16.swizzle(v128.load(from, 32), third));
}

/** RGB bytes to three planes of bytes. */
export function splitChannels(red: usize, green: usize, blue: usize, count: usize, rgb: usize): void {
  const first = v128.load(SPLIT);
  const second = v128.load(SPLIT, 16);
  const third = v128.load(SPLIT, 32);
  for (let x: usize = 0; x < count; x += 16, rgb += 48) {
    v128.store(red + x, everyThird(rgb, first, second, third));
    v128.store(green + x, everyThird(rgb + 1, first, second, third));
    v128.store(blue + x, everyThird(rgb + 2, first, second, third));
  }
}

export function widenBytes(out: usize, count: usize, bytes: usize): void {
  for (const end = bytes + count; bytes < end; bytes += 8, out += 32) {
    const words = v128.load8x8_u(bytes);
    v128.store(out, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(words)));
    v128.store(out, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(words)), 16);
  }
}

export function packBytes(out: usize, count: usize, values: usize): void {
  const rounder = keep(ROUNDER);
  for (const end = out + count; out < end; out += 16, values += 64) {
    const low = i16x8.narrow_i32x4_s(rounded(v128.load(values), rounder), rounded(v128.load(values, 16), rounder));
    const high = i16x8.narrow_i32x4_s(rounded(v128.load(values, 32), rounder), rounded(v128.load(values, 48), rounder));
    v128.store(out, i8x16.narrow_i16x8_u(low, high));
  }
}

/** Three planes of bytes to RGB. */
export function interleaveBytes(out: usize, count: usize, planes: usize, stride: usize): void {
  const order = v128.load(INTERLEAVE);
  for (const end = planes + count; planes < end; planes += 8, out += 24) {
    const firstTwo = v128.shuffle<i32>(v128.load64_zero(planes), v128.load64_zero(planes + stride), 0, 4, 1, 5);
    const third = v128.load(planes + 2 * stride);
    v128.store(out, i8x16.swizzle(v128.shuffle<i64>(firstTwo, third, 0, 2), order));
    v128.store(out, i8x16.swizzle(v128.shuffle<i32>(firstTwo, third, 2, 3, 5, 5), order), 12);
  }
}

export function interleaveFloats(out: usize, count: usize, planes: usize, stride: usize): void {
  for (const end = planes + count * 4; planes < end; planes += 16, out += 48) {
    const a = v128.load(planes);
    const b = v128.load(planes + stride);
    const c = v128.load(planes + 2 * stride);
    const lowPairs = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const highPairs = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
    const highThirds = v128.shuffle<f32>(c, c, 2, 3, 2, 3);
    const lowThirds = v128.shuffle<f32>(c, c, 0, 4, 1, 5);
    const upperThirds = v128.shuffle<f32>(highThirds, highThirds, 0, 4, 1, 5);
    // Each store's fourth lane is overwritten by the next.
    v128.store(out, v128.shuffle<f64>(lowPairs, lowThirds, 0, 2));
    v128.store(out, v128.shuffle<f64>(lowPairs, lowThirds, 1, 3), 12);
    v128.store(out, v128.shuffle<f64>(highPairs, upperThirds, 0, 2), 24);
    v128.store(out, v128.shuffle<f64>(highPairs, upperThirds, 1, 3), 36);
  }
}
