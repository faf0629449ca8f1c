// Changes to hue, saturation and value, in place, on planes of levels from 0 to 255.
//
// Hue is never worked out. Let `most` be a pixel's greatest level, and `spread` how far below that its least lies.
// After a turn of 0 to 1 sixth, from red towards green, red lies below `most` by
//   green - red + (1 - turn) spread - (1 - 2 turn) (most - blue), limited to 0..spread,
// and so on round the channels. A new saturation and value only stretch these depths, and hang them from a new top.
import { keep } from './constants';

/** One channel. `shared` is the part of its depth that all three have. */
function turned(
  own: v128, next: v128, last: v128, lastWeight: v128, shared: v128, spread: v128, value: v128, stretch: v128,
): v128 {
  const depth = f32x4.add(f32x4.add(f32x4.sub(next, own), shared), f32x4.mul(last, lastWeight));
  // Grey may have a stretch of 0 / 0. In this order, a NaN gives `value`.
  return f32x4.pmin(value, f32x4.sub(value, f32x4.mul(stretch, f32x4.pmin(depth, spread))));
}

/** `weight` is 1 - turn, and `lastWeight` 1 - 2 turn. */
function storeTurned(
  reds: usize, greens: usize, blues: usize, red: v128, green: v128, blue: v128,
  most: v128, spread: v128, value: v128, stretch: v128, weight: v128, lastWeight: v128,
): void {
  const shared = f32x4.sub(f32x4.mul(spread, weight), f32x4.mul(most, lastWeight));
  v128.store(reds, inline.always(turned(red, green, blue, lastWeight, shared, spread, value, stretch)));
  v128.store(greens, inline.always(turned(green, blue, red, lastWeight, shared, spread, value, stretch)));
  v128.store(blues, inline.always(turned(blue, red, green, lastWeight, shared, spread, value, stretch)));
}

/** Turns the hue, and multiplies saturation and value by gains of 0 or more. */
export function scaleHsv(
  reds: usize, greens: usize, blues: usize, count: usize, turn: f32, saturationGain: f32, valueGain: f32,
): void {
  const weight = keep(1 - turn);
  const lastWeight = keep(1 - 2 * turn);
  const fullSpread = keep(1 / saturationGain);
  const gain = keep(valueGain);
  const white = keep(255);
  const end = reds + count * 4;
  do {
    const red = v128.load(reds);
    const green = v128.load(greens);
    const blue = v128.load(blues);
    const most = f32x4.pmax(f32x4.pmax(red, green), blue);
    const spread = f32x4.sub(most, f32x4.pmin(f32x4.pmin(red, green), blue));
    const value = f32x4.pmin(f32x4.mul(most, gain), white);
    const stretch = f32x4.div(value, f32x4.pmax(f32x4.mul(most, fullSpread), spread));
    inline.always(storeTurned(reds, greens, blues, red, green, blue, most, spread, value, stretch, weight, lastWeight));
    reds += 16;
    greens += 16;
    blues += 16;
  } while (reds < end);
}

/** Turns the hue, and adds to saturation and value, on a scale from 0 to 1. */
export function shiftHsv(
  reds: usize, greens: usize, blues: usize, count: usize, turn: f32, saturationShift: f32, valueShift: f32,
): void {
  const weight = keep(1 - turn);
  const lastWeight = keep(1 - 2 * turn);
  const moreSaturation = keep(saturationShift);
  const moreValue = keep(valueShift * 255);
  const zero = keep(0);
  const half = keep(0.5);
  // What a steep gamma leaves of a dark pixel is black, and gains no colour with its value.
  const tiny = keep(1e-12);
  const white = keep(255);
  const end = reds + count * 4;
  do {
    const red = v128.load(reds);
    const green = v128.load(greens);
    const blue = v128.load(blues);
    const most = f32x4.pmax(f32x4.pmax(red, green), blue);
    const spread = f32x4.sub(most, f32x4.pmin(f32x4.pmin(red, green), blue));
    // Under half a level, a pixel's hue is only rounding, which must not be made visible.
    const widening = v128.and(f32x4.mul(most, moreSaturation), f32x4.ge(spread, half));
    const widened = f32x4.pmin(f32x4.pmax(f32x4.add(spread, widening), zero), most);
    const value = f32x4.pmin(f32x4.pmax(f32x4.add(most, moreValue), zero), white);
    const stretch = f32x4.div(f32x4.mul(value, widened), f32x4.pmax(f32x4.mul(most, spread), tiny));
    inline.always(storeTurned(reds, greens, blues, red, green, blue, most, spread, value, stretch, weight, lastWeight));
    reds += 16;
    greens += 16;
    blues += 16;
  } while (reds < end);
}
