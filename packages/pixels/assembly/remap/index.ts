// Bilinear samples of an RGB picture by a mesh, a row at a time. Each pass may write up to three values past its end.

/** The fill colour lies this far before the picture, where a pixel that shows nothing reads it. */
const FILL_OFFSET = 4;

/** Levels are blended with this many bits of fraction. */
const FINE_BITS: i16 = 7;

export function heapBase(): usize {
  return __heap_base;
}

/** One row's places in the source, as f32. `nodes` is the node above its first pixel, and `down` its way to the next. */
export function placeRow(xs: usize, ys: usize, nodes: usize, columnBytes: usize, cells: i32, step: i32, down: f32): void {
  const share = f32x4.splat(down);
  const perPixel = f32x4.splat(1 / <f32>step);
  const near = f32x4.mul(f32x4(0, 1, 2, 3), perPixel);
  const far = f32x4.mul(f32x4(4, 5, 6, 7), perPixel);
  let from = inline.always(below(nodes, share));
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
    from = to;
  } while (--cells > 0);
}

function below(node: usize, share: v128): v128 {
  const upper = v128.load64_zero(node);
  return f32x4.add(upper, f32x4.mul(f32x4.sub(v128.load64_zero(node, 8), upper), share));
}

/** Replaces each x by the offset of its top left tap, and each y by two weights of 15 bits: across, then down. */
export function planRow(xs: usize, ys: usize, count: usize, width: i32, height: i32): void {
  const zero = f32x4.splat(0);
  const half = f32x4.splat(0.5);
  const unit = f32x4.splat(32767);
  // Adding 2^23 leaves a small whole number in the low bits, for less than a conversion costs.
  const rounder = f32x4.splat(8388608);
  const right = f32x4.splat(<f32>width);
  const bottom = f32x4.splat(<f32>height);
  const lastX = f32x4.splat(<f32>(width - 1));
  const lastY = f32x4.splat(<f32>(height - 1));
  const end = xs + 4 * count;
  do {
    const x = v128.load(xs);
    const y = v128.load(ys);
    const shows = v128.and(f32x4.ge(f32x4.pmin(x, y), zero), v128.and(f32x4.lt(x, right), f32x4.lt(y, bottom)));
    const column = f32x4.pmin(f32x4.pmax(f32x4.sub(x, half), zero), lastX);
    const row = f32x4.pmin(f32x4.pmax(f32x4.sub(y, half), zero), lastY);
    const left = f32x4.floor(column);
    const top = f32x4.floor(row);
    const pixel = i32x4.add(i32x4.mul(i32x4.trunc_sat_f32x4_s(top), i32x4.splat(width)), i32x4.trunc_sat_f32x4_s(left));
    const across = i32x4.sub(f32x4.add(f32x4.mul(f32x4.sub(column, left), unit), rounder), rounder);
    const down = i32x4.shl(f32x4.add(f32x4.mul(f32x4.sub(row, top), unit), rounder), 16);
    v128.store(xs, v128.bitselect(i32x4.add(pixel, i32x4.add(pixel, pixel)), i32x4.splat(-FILL_OFFSET), shows));
    v128.store(ys, v128.and(v128.or(across, down), shows));
    xs += 16;
    ys += 16;
  } while (xs < end);
}

function blend(from: v128, to: v128, weight: v128): v128 {
  return i16x8.add(from, i16x8.q15mulr_sat_s(i16x8.sub(to, from), weight));
}

/** The row after the picture's last must be readable. */
export function sampleRow(out: usize, offsets: usize, weights: usize, count: usize, rgb: usize, rowBytes: usize): void {
  const half = i16x8.splat(1 << (FINE_BITS - 1));
  const end = out + 3 * count;
  do {
    const tap = rgb + load<i32>(offsets);
    const upper = i16x8.shl(v128.load8x8_u(tap), FINE_BITS);
    const lower = i16x8.shl(v128.load8x8_u(tap + rowBytes), FINE_BITS);
    const pair = inline.always(blend(upper, lower, v128.load16_splat(weights, 2)));
    const second = v128.shuffle<i16>(pair, pair, 3, 4, 5, 6, 7, 0, 1, 2);
    const levels = i16x8.shr_u(i16x8.add(inline.always(blend(pair, second, v128.load16_splat(weights))), half), FINE_BITS);
    v128.store32_lane(out, i8x16.narrow_i16x8_u(levels, levels), 0);
    out += 3;
    offsets += 4;
    weights += 4;
  } while (out < end);
}
