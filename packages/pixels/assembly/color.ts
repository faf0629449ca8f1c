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

/** A channel is at `value` within one sixth of its own hue, and falls by `chroma` over the next sixth. */
function fromHue(distance: v128, value: v128, chroma: v128, zero: v128, one: v128): v128 {
  return f32x4.sub(value, f32x4.mul(chroma, clamp(f32x4.sub(distance, one), zero, one)));
}

export function hsvColor(
  planes: usize, stride: usize, count: usize, hueShift: f32, saturationGain: f32, valueGain: f32,
): void {
  const zero = f32x4.splat(0);
  const one = keep(1);
  const two = keep(2);
  const three = keep(3);
  const four = keep(4);
  const six = keep(6);
  const sixth = keep(1.0 / 6);
  const white = keep(255);
  const tiny = keep(1e-6);
  const end = planes + count * 4;
  do {
    const red = v128.load(planes);
    const green = v128.load(planes + stride);
    const blue = v128.load(planes + 2 * stride);
    const most = f32x4.pmax(red, f32x4.pmax(green, blue));
    const spread = f32x4.sub(most, f32x4.pmin(red, f32x4.pmin(green, blue)));

    // Hue in sixths of a turn: red is 0, green 2, blue 4.
    const isRed = f32x4.eq(most, red);
    const isGreen = f32x4.eq(most, green);
    const greenOrBlue = v128.bitselect(f32x4.sub(blue, red), f32x4.sub(red, green), isGreen);
    const lean = f32x4.div(v128.bitselect(f32x4.sub(green, blue), greenOrBlue, isRed), f32x4.pmax(spread, tiny));
    const sector = v128.andnot(v128.bitselect(two, four, isGreen), isRed);
    const shifted = f32x4.add(f32x4.add(sector, lean), f32x4.splat(hueShift * 6));
    const hue = f32x4.sub(shifted, f32x4.mul(six, f32x4.floor(f32x4.mul(shifted, sixth))));

    const value = f32x4.pmin(f32x4.mul(most, f32x4.splat(valueGain)), white);
    const saturation = f32x4.div(f32x4.mul(spread, f32x4.splat(saturationGain)), f32x4.pmax(most, tiny));
    const chroma = f32x4.mul(value, f32x4.pmin(saturation, one));
    const fromRed = f32x4.sub(three, f32x4.abs(f32x4.sub(hue, three)));
    v128.store(planes, fromHue(fromRed, value, chroma, zero, one));
    v128.store(planes + stride, fromHue(f32x4.abs(f32x4.sub(hue, two)), value, chroma, zero, one));
    v128.store(planes + 2 * stride, fromHue(f32x4.abs(f32x4.sub(hue, four)), value, chroma, zero, one));
    planes += 16;
  } while (planes < end);
}

/** Adds to HSV's saturation and value, on a scale from 0 to 1. Each channel keeps its place between the other two. */
export function shiftColor(planes: usize, stride: usize, count: usize, saturationShift: f32, valueShift: f32): void {
  const zero = f32x4.splat(0);
  const one = keep(1);
  const half = keep(0.5);
  const white = keep(255);
  const tiny = keep(1e-6);
  const moreSaturation = keep(saturationShift);
  const moreValue = keep(valueShift * 255);
  for (const end = planes + count * 4; planes < end; planes += 16) {
    const red = v128.load(planes);
    const green = v128.load(planes + stride);
    const blue = v128.load(planes + 2 * stride);
    const most = f32x4.pmax(f32x4.pmax(red, green), blue);
    const spread = f32x4.sub(most, f32x4.pmin(f32x4.pmin(red, green), blue));
    // Under half a level, a pixel's hue is only rounding, which must not be made visible.
    const shift = v128.and(moreSaturation, f32x4.ge(spread, half));
    const saturation = clamp(f32x4.add(f32x4.div(spread, f32x4.pmax(most, tiny)), shift), zero, one);
    const value = clamp(f32x4.add(most, moreValue), zero, white);
    const stretch = f32x4.div(f32x4.mul(value, saturation), f32x4.pmax(spread, tiny));
    v128.store(planes, f32x4.sub(value, f32x4.mul(stretch, f32x4.sub(most, red))));
    v128.store(planes + stride, f32x4.sub(value, f32x4.mul(stretch, f32x4.sub(most, green))));
    v128.store(planes + 2 * stride, f32x4.sub(value, f32x4.mul(stretch, f32x4.sub(most, blue))));
  }
}
