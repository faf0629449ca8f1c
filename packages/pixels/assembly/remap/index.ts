// Bilinear samples of an RGB picture by a mesh, a row at a time. Each pass may write a vector past its end.
import { keep, rounded, ROUNDER } from '../constants';

/** The fill colour lies this far before the picture, where a pixel that shows nothing reads it. */
const FILL_OFFSET = 4;

// The bits of a weight.
const DOWN_BITS = 8;
const ACROSS_BITS = 14;

/** From four pixels of four bytes to four of three. */
const PACKED = memory.data<i8>([0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1], 16);

export function heapBase(): usize {
  return __heap_base;
}

/**
 * One row's places in the source, as f32. `nodes` is the node above its first pixel, and `down` its way to the next.
 * Says whether all are a pixel or more inside a source of this size.
 */
export function placeRow(
  xs: usize, ys: usize, nodes: usize, columnBytes: usize, cells: i32, step: i32, down: f32, width: f32, height: f32,
): bool {
  const share = f32x4.splat(down);
  const perPixel = f32x4.splat(1 / <f32>step);
  const near = f32x4.mul(f32x4(0, 1, 2, 3), perPixel);
  const far = f32x4.mul(f32x4(4, 5, 6, 7), perPixel);
  let from = inline.always(below(nodes, share));
  let least = from, most = from;
  do {
    nodes += columnBytes;
    const to = inline.always(below(nodes, share));
    const way = f32x4.sub(to, from);
    const x = v128.shuffle<f32>(from, from, 0, 0, 0, 0);
    const y = v128.shuffle<f32>(from, from, 1, 1, 1, 1);
    const wayX = v128.shuffle<f32>(way, way, 0, 0, 0, 0);
    const wayY = v128.shuffle<f32>(way, way, 1, 1, 1, 1);
    v128.store(xs, f32x4.add(x, f32x4.mul(wayX, near)));
    v128.store(ys, f32x4.add(y, f32x4.mul(wayY, near)));
    if (step > 4) {
      v128.store(xs, f32x4.add(x, f32x4.mul(wayX, far)), 16);
      v128.store(ys, f32x4.add(y, f32x4.mul(wayY, far)), 16);
    }
    xs += 4 * step;
    ys += 4 * step;
    least = f32x4.pmin(least, to);
    most = f32x4.pmax(most, to);
    from = to;
  } while (--cells > 0);
  const margins = f32x4.pmin(least, f32x4.sub(f32x4(width, height, 0, 0), most));
  return f32x4.extract_lane(margins, 0) >= 1 && f32x4.extract_lane(margins, 1) >= 1;
}

function below(node: usize, share: v128): v128 {
  const upper = v128.load64_zero(node);
  return f32x4.add(upper, f32x4.mul(f32x4.sub(v128.load64_zero(node, 8), upper), share));
}

/** 48 bytes for four pixels: the offsets of their top left taps, their left and right weights, and their lower ones. */
function planFour(
  plan: usize, column: v128, row: v128, width: v128, rounder: v128, acrossUnit: v128, downUnit: v128, whole: v128,
): void {
  const left = f32x4.floor(column);
  const top = f32x4.floor(row);
  const pixel = i32x4.add(i32x4.mul(rounded(top, rounder), width), rounded(left, rounder));
  const across = rounded(f32x4.mul(f32x4.sub(column, left), acrossUnit), rounder);
  v128.store(plan, i32x4.add(pixel, i32x4.add(pixel, pixel)));
  v128.store(plan, v128.or(i32x4.sub(whole, across), i32x4.shl(across, 16)), 16);
  // Only the low 16 bits are read, in which the rounder has none.
  v128.store(plan, f32x4.add(f32x4.mul(f32x4.sub(row, top), downUnit), rounder), 32);
}

/** `isInside` says that all places are between the centres of the source's pixels, which spares every check. */
export function planRow(
  plan: usize, xs: usize, ys: usize, count: usize, width: i32, height: i32, isInside: bool,
): void {
  const half = keep(0.5);
  const rounder = keep(ROUNDER);
  const acrossUnit = keep(<f32>(1 << ACROSS_BITS));
  const downUnit = keep(<f32>(1 << DOWN_BITS));
  const whole = rounded(acrossUnit, rounder);
  const stride = i32x4.splat(width);
  const end = xs + 4 * count;
  if (isInside) {
    do {
      const column = f32x4.sub(v128.load(xs), half), row = f32x4.sub(v128.load(ys), half);
      inline.always(planFour(plan, column, row, stride, rounder, acrossUnit, downUnit, whole));
      plan += 48;
      xs += 16;
      ys += 16;
    } while (xs < end);
    return;
  }
  const zero = f32x4.splat(0);
  const fill = rounded(keep(<f32>-FILL_OFFSET), rounder);
  const right = f32x4.splat(<f32>width);
  const bottom = f32x4.splat(<f32>height);
  const lastX = f32x4.splat(<f32>(width - 1));
  const lastY = f32x4.splat(<f32>(height - 1));
  do {
    const x = v128.load(xs);
    const y = v128.load(ys);
    const shows = v128.and(f32x4.ge(f32x4.pmin(x, y), zero), v128.and(f32x4.lt(x, right), f32x4.lt(y, bottom)));
    const column = v128.and(f32x4.pmin(f32x4.pmax(f32x4.sub(x, half), zero), lastX), shows);
    const row = v128.and(f32x4.pmin(f32x4.pmax(f32x4.sub(y, half), zero), lastY), shows);
    inline.always(planFour(plan, column, row, stride, rounder, acrossUnit, downUnit, whole));
    v128.store(plan, v128.or(v128.load(plan), v128.andnot(fill, shows)));
    plan += 48;
    xs += 16;
    ys += 16;
  } while (xs < end);
}

/** Red, green, blue and a spare, as i32 with one bit of fraction. `plan` points at the pixel's offset. */
function samplePixel(plan: usize, rgb: usize, below: usize): v128 {
  const offset = load<i32>(plan);
  const upper = v128.load8x8_u(rgb + offset);
  const way = i16x8.mul(i16x8.sub(v128.load8x8_u(below + offset), upper), v128.load16_splat(plan, 32));
  // Halved, since the dot product is signed.
  const pair = i16x8.shr_u(i16x8.add(i16x8.shl(upper, DOWN_BITS), way), 1);
  const second = v128.shuffle<i16>(pair, pair, 3, 4, 5, 6, 7, 0, 1, 2);
  const byChannel = v128.shuffle<i16>(pair, second, 0, 8, 1, 9, 2, 10, 3, 11);
  return i32x4.shr_u(i32x4.dot_i16x8_s(byChannel, v128.load32_splat(plan, 16)), DOWN_BITS + ACROSS_BITS - 2);
}

/** The row after the picture's last must be readable. */
export function sampleRow(out: usize, plan: usize, count: usize, rgb: usize, rowBytes: usize): void {
  const order = v128.load(PACKED);
  const zero = i16x8.splat(0);
  const below = rgb + rowBytes;
  const end = out + 3 * count;
  do {
    const a = inline.always(samplePixel(plan, rgb, below));
    const b = inline.always(samplePixel(plan + 4, rgb, below));
    const first = i16x8.avgr_u(i16x8.narrow_i32x4_s(a, b), zero);
    const c = inline.always(samplePixel(plan + 8, rgb, below));
    const d = inline.always(samplePixel(plan + 12, rgb, below));
    const last = i16x8.avgr_u(i16x8.narrow_i32x4_s(c, d), zero);
    v128.store(out, i8x16.swizzle(i8x16.narrow_i16x8_u(first, last), order));
    out += 12;
    plan += 48;
  } while (out < end);
}
