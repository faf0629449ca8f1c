// Bilinear samples of an RGB picture along a line, in two passes that each fit the registers.
import { keep, rounded, ROUNDER } from './constants';

const UNIT: f32 = 16384;

/** From two pixels' pairs of neighbours to their four reds, four greens and four blues. */
const BY_CHANNEL = memory.data<i8>([0, 3, 8, 11, 1, 4, 9, 12, 2, 5, 10, 13, -1, -1, -1, -1], 16);

/**
 * For each four outputs, 48 bytes: the offsets of their top left pixels, their left and right weights in 16 bits,
 * and how far down they lie. Here pixel centres are whole numbers, and the line is clamped to the picture.
 */
export function planWarp(plan: usize, count: usize, width: i32, height: i32, x: f32, y: f32, dx: f32, dy: f32): void {
  const zero = f32x4.splat(0);
  const four = keep(4);
  const unit = keep(UNIT);
  const rounder = keep(ROUNDER);
  const lastX = f32x4.splat(<f32>(width - 1));
  const lastY = f32x4.splat(<f32>(height - 1));
  const whole = rounded(unit, rounder);
  let steps = f32x4(0, 1, 2, 3);
  const end = plan + count * 12;
  do {
    const xs = f32x4.pmin(f32x4.pmax(f32x4.add(f32x4.splat(x), f32x4.mul(steps, f32x4.splat(dx))), zero), lastX);
    const ys = f32x4.pmin(f32x4.pmax(f32x4.add(f32x4.splat(y), f32x4.mul(steps, f32x4.splat(dy))), zero), lastY);
    const left = f32x4.floor(xs);
    const top = f32x4.floor(ys);
    const pixels = i32x4.add(i32x4.mul(rounded(top, rounder), i32x4.splat(width)), rounded(left, rounder));
    const right = rounded(f32x4.mul(f32x4.sub(xs, left), unit), rounder);
    v128.store(plan, i32x4.add(pixels, i32x4.add(pixels, pixels)));
    v128.store(plan, v128.or(i32x4.sub(whole, right), i32x4.shl(right, 16)), 16);
    v128.store(plan, f32x4.sub(ys, top), 32);
    plan += 48;
    steps = f32x4.add(steps, four);
  } while (plan < end);
}

function twoPixels(first: usize, second: usize, order: v128): v128 {
  return i8x16.swizzle(v128.load64_lane(second, v128.load64_zero(first), 1), order);
}

function blend(upper: v128, lower: v128, across: v128, upperShare: v128, lowerShare: v128): v128 {
  const above = f32x4.mul(f32x4.convert_i32x4_s(i32x4.dot_i16x8_s(upper, across)), upperShare);
  return f32x4.add(above, f32x4.mul(f32x4.convert_i32x4_s(i32x4.dot_i16x8_s(lower, across)), lowerShare));
}

/** Writes three f32 planes. The row after the picture's last must be readable. */
export function warp(out: usize, outStride: usize, count: usize, plan: usize, rgb: usize, rowBytes: usize): void {
  const order = v128.load(BY_CHANNEL);
  const level = keep(1 / UNIT);
  const below = rgb + rowBytes;
  for (const end = out + count * 4; out < end; out += 16, plan += 48) {
    const a = load<u32>(plan);
    const b = load<u32>(plan, 4);
    const c = load<u32>(plan, 8);
    const d = load<u32>(plan, 12);
    const upperFirst = twoPixels(rgb + a, rgb + b, order);
    const upperLast = twoPixels(rgb + c, rgb + d, order);
    const lowerFirst = twoPixels(below + a, below + b, order);
    const lowerLast = twoPixels(below + c, below + d, order);
    const upper = v128.shuffle<i32>(upperFirst, upperLast, 0, 4, 1, 5);
    const lower = v128.shuffle<i32>(lowerFirst, lowerLast, 0, 4, 1, 5);
    const upperBlue = i16x8.extend_low_i8x16_u(v128.shuffle<i32>(upperFirst, upperLast, 2, 6, 3, 7));
    const lowerBlue = i16x8.extend_low_i8x16_u(v128.shuffle<i32>(lowerFirst, lowerLast, 2, 6, 3, 7));
    const across = v128.load(plan, 16);
    const down = f32x4.mul(v128.load(plan, 32), level);
    const up = f32x4.sub(level, down);
    v128.store(out, blend(i16x8.extend_low_i8x16_u(upper), i16x8.extend_low_i8x16_u(lower), across, up, down));
    const green = blend(i16x8.extend_high_i8x16_u(upper), i16x8.extend_high_i8x16_u(lower), across, up, down);
    v128.store(out + outStride, green);
    v128.store(out + 2 * outStride, blend(upperBlue, lowerBlue, across, up, down));
  }
}
