// Colour changes in place, on red, green and blue planes `stride` apart, in levels from 0 to 255.
import { keep } from './constants';

function clamp(values: v128, low: v128, high: v128): v128 {
  return f32x4.pmin(f32x4.pmax(values, low), high);
}

function weigh(row: usize, red: v128, green: v128, blue: v128): v128 {
  const first = f32x4.add(f32x4.mul(red, v128.load32_splat(row)), f32x4.mul(green, v128.load32_splat(row, 4)));
  return f32x4.add(first, f32x4.add(f32x4.mul(blue, v128.load32_splat(row, 8)), v128.load32_splat(row, 12)));
}

/** `matrix` points to three rows of four f32. */
export function linearColor(planes: usize, stride: usize, count: usize, matrix: usize): void {
  const black = f32x4.splat(0);
  const white = keep(255);
  for (const end = planes + count * 4; planes < end; planes += 16) {
    const red = v128.load(planes);
    const green = v128.load(planes + stride);
    const blue = v128.load(planes + 2 * stride);
    v128.store(planes, clamp(weigh(matrix, red, green, blue), black, white));
    v128.store(planes + stride, clamp(weigh(matrix + 16, red, green, blue), black, white));
    v128.store(planes + 2 * stride, clamp(weigh(matrix + 32, red, green, blue), black, white));
  }
}

/** Multiplies every level of one plane, and adds to it. */
export function scaleLevels(plane: usize, count: usize, gain: f32, offset: f32): void {
  const gains = keep(gain);
  const offsets = keep(offset);
  const black = keep(0);
  const white = keep(255);
  const end = plane + count * 4;
  do {
    v128.store(plane, clamp(f32x4.add(f32x4.mul(v128.load(plane), gains), offsets), black, white));
    v128.store(plane, clamp(f32x4.add(f32x4.mul(v128.load(plane, 16), gains), offsets), black, white), 16);
    v128.store(plane, clamp(f32x4.add(f32x4.mul(v128.load(plane, 32), gains), offsets), black, white), 32);
    v128.store(plane, clamp(f32x4.add(f32x4.mul(v128.load(plane, 48), gains), offsets), black, white), 48);
    plane += 64;
  } while (plane < end);
}
