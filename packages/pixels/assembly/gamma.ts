import { keep, ROUNDER } from './constants';

/** A curve has this many f32 for each level, so 4096 in all. */
const STEPS: f32 = 16;

/**
 * Fills a curve with 255 x (level / 255) ^ gamma, to within a twentieth of a level.
 * SIMD has no power, so this is 2 ^ (gamma x log2), each by a short series.
 */
export function gammaCurve(out: usize, gamma: f32): void {
  const zero = f32x4.splat(0);
  const one = keep(1);
  const white = keep(255);
  const rootHalf = keep(<f32>Math.SQRT1_2);
  const rounder = keep(ROUNDER);
  const power = keep(gamma);
  const logWhite = keep(<f32>(gamma * 7.994353436858858));
  const lowest = keep(-60);
  const log1 = keep(<f32>(gamma * 2.8852286));
  const log3 = keep(<f32>(gamma * 0.9835345));
  const exp1 = keep(255 * 0.6931242);
  const exp2 = keep(255 * 0.2422264);
  const exp3 = keep(255 * 0.0559060);
  const end = out + 4 * 256 * <usize>STEPS;
  let level = f32x4.div(f32x4(0, 1, 2, 3), f32x4.splat(STEPS));
  do {
    // level = mantissa x 2 ^ exponent, with the mantissa within a factor of root 2 from 1.
    const exponent = i32x4.shr_s(i32x4.sub(level, rootHalf), 23);
    const mantissa = i32x4.sub(level, i32x4.shl(exponent, 23));
    const ratio = f32x4.div(f32x4.sub(mantissa, one), f32x4.add(mantissa, one));
    const series = f32x4.mul(ratio, f32x4.add(log1, f32x4.mul(log3, f32x4.mul(ratio, ratio))));
    const octaves = f32x4.sub(f32x4.mul(f32x4.convert_i32x4_s(exponent), power), logWhite);
    const log = f32x4.pmax(f32x4.add(octaves, series), lowest);

    const whole = f32x4.add(log, rounder);
    const rest = f32x4.sub(log, f32x4.sub(whole, rounder));
    const curve = f32x4.add(exp1, f32x4.mul(rest, f32x4.add(exp2, f32x4.mul(rest, exp3))));
    const raised = i32x4.add(f32x4.add(white, f32x4.mul(rest, curve)), i32x4.shl(whole, 23));
    v128.store(out, v128.and(f32x4.pmin(raised, white), f32x4.gt(level, zero)));
    level = f32x4.add(level, f32x4.splat(4 / STEPS));
    out += 16;
  } while (out < end);
}

/** Adding this leaves a level's nearest step in a float's low bits. */
const STEP_ROUNDER: f32 = 8388608 / STEPS;

function findEntries(levels: usize, rounder: v128, inCurve: v128, curve: v128): void {
  // With the mask, even a stray NaN past the row's end stays inside the curve.
  v128.store(levels, i32x4.add(curve, v128.and(i32x4.shl(f32x4.add(v128.load(levels), rounder), 2), inCurve)));
}

function loadEntries(addresses: usize): void {
  store<u32>(addresses, load<u32>(load<usize>(addresses)));
  store<u32>(addresses, load<u32>(load<usize>(addresses, 4)), 4);
  store<u32>(addresses, load<u32>(load<usize>(addresses, 8)), 8);
  store<u32>(addresses, load<u32>(load<usize>(addresses, 12)), 12);
}

/**
 * Replaces each level of a plane, from 0 to 255, by the curve's nearest entry. The entries' addresses go through the
 * plane, since loading them is quicker than taking them out of a vector.
 */
export function followCurve(plane: usize, count: usize, curve: usize): void {
  const rounder = keep(STEP_ROUNDER);
  const inCurve = i32x4.splat(4 * 256 * <i32>STEPS - 1);
  const start = i32x4.splat(<i32>curve);
  const end = plane + count * 4;
  let at = plane;
  do {
    inline.always(findEntries(at, rounder, inCurve, start));
    at += 16;
  } while (at < end);
  for (at = plane; at < end; at += 16) inline.always(loadEntries(at));
}
