// Between interleaved and planar, and between bytes and floats.
import { keep, rounded, ROUNDER } from './constants';

// Swizzles whose patterns are loaded once stay in registers; V8 rebuilds a shuffle's pattern at each use.
const SPLIT = memory.data<i8>([
  0, 3, 6, 9, 12, 15, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
  -1, -1, -1, -1, -1, -1, 2, 5, 8, 11, 14, -1, -1, -1, -1, -1,
  -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 1, 4, 7, 10, 13,
], 16);
const WIDEN_THIRDS = memory.data<i8>([0, -1, -1, -1, 3, -1, -1, -1, 6, -1, -1, -1, 9, -1, -1, -1], 16);
const DROP_FOURTH = memory.data<i8>([0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1], 16);

function everyThird(from: usize, first: v128, second: v128, third: v128): v128 {
  const low = v128.or(i8x16.swizzle(v128.load(from), first), i8x16.swizzle(v128.load(from, 16), second));
  return v128.or(low, i8x16.swizzle(v128.load(from, 32), third));
}

/** RGB bytes to three planes of bytes, `stride` apart. */
export function splitChannels(out: usize, stride: usize, count: usize, rgb: usize): void {
  const first = v128.load(SPLIT);
  const second = v128.load(SPLIT, 16);
  const third = v128.load(SPLIT, 32);
  for (const end = out + count; out < end; out += 16, rgb += 48) {
    v128.store(out, everyThird(rgb, first, second, third));
    v128.store(out + stride, everyThird(rgb + 1, first, second, third));
    v128.store(out + 2 * stride, everyThird(rgb + 2, first, second, third));
  }
}

export function widenBytes(out: usize, count: usize, bytes: usize): void {
  for (const end = bytes + count; bytes < end; bytes += 8, out += 32) {
    const words = v128.load8x8_u(bytes);
    v128.store(out, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(words)));
    v128.store(out, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(words)), 16);
  }
}

/** out = bias + gain x every third byte. Writes exactly `count` values. */
export function convertChannel(out: usize, count: usize, bytes: usize, gain: f32, bias: f32): void {
  const end = out + count * 4;
  const pattern = v128.load(WIDEN_THIRDS);
  const gains = f32x4.splat(gain);
  const biases = f32x4.splat(bias);
  for (; out + 32 <= end; out += 32, bytes += 24) {
    const first = f32x4.convert_i32x4_s(i8x16.swizzle(v128.load(bytes), pattern));
    const second = f32x4.convert_i32x4_s(i8x16.swizzle(v128.load(bytes, 12), pattern));
    v128.store(out, f32x4.add(biases, f32x4.mul(first, gains)));
    v128.store(out, f32x4.add(biases, f32x4.mul(second, gains)), 16);
  }
  for (; out < end; out += 4, bytes += 3) store<f32>(out, bias + <f32>load<u8>(bytes) * gain);
}

export function packBytes(out: usize, count: usize, values: usize): void {
  const rounder = keep(ROUNDER);
  for (const end = out + count; out < end; out += 16, values += 64) {
    const low = i16x8.narrow_i32x4_s(rounded(v128.load(values), rounder), rounded(v128.load(values, 16), rounder));
    const high = i16x8.narrow_i32x4_s(rounded(v128.load(values, 32), rounder), rounded(v128.load(values, 48), rounder));
    v128.store(out, i8x16.narrow_i16x8_u(low, high));
  }
}

/** The values must round into 0..255. */
export function interleaveBytes(out: usize, count: usize, planes: usize, stride: usize): void {
  const rounder = keep(ROUNDER);
  const dropFourth = v128.load(DROP_FOURTH);
  for (const end = planes + count * 4; planes < end; planes += 16, out += 12) {
    const first = f32x4.add(v128.load(planes), rounder);
    const second = i32x4.shl(f32x4.add(v128.load(planes + stride), rounder), 8);
    const third = i32x4.shl(f32x4.add(v128.load(planes + 2 * stride), rounder), 16);
    const pixels = v128.or(i32x4.sub(first, rounder), v128.or(second, third));
    v128.store(out, i8x16.swizzle(pixels, dropFourth));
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
