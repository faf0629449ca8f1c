// From scratch rows of plain levels to their place. These write exactly the rectangle.
import { over, overMasked, sumOne } from './combine';
import { keep } from './constants';
import { keepBeyond, restoreBeyond, Rows } from './rows';

/** Less a level, this has the rounded level in its low 16 bits, and its high 16 are negative, so narrow to 0. */
const BELOW_LEVELS: f32 = -8388608;

function roundedPair(levels: usize, bias: v128, below: v128): v128 {
  const early = f32x4.sub(below, f32x4.add(v128.load(levels), bias));
  return i8x16.narrow_i16x8_u(early, f32x4.sub(below, f32x4.add(v128.load(levels, 16), bias)));
}

function roundLevels(out: usize, count: usize, levels: usize, bias: f32): void {
  const biases = keep(bias);
  const below = keep(BELOW_LEVELS);
  const end = out + count;
  do {
    const early = inline.always(roundedPair(levels, biases, below));
    v128.store(out, i8x16.narrow_i16x8_u(early, inline.always(roundedPair(levels + 32, biases, below))));
    out += 16;
    levels += 64;
  } while (out < end);
}

export function putRows(rows: Rows, left: i32, top: i32, right: i32, bottom: i32, scratch: Rows): void {
  for (let y = top; y < bottom; y++) {
    keepBeyond(rows, right, y);
    for (let channel = 0; channel < 3; channel++) {
      const out = rows.at(channel, left, y);
      const levels = scratch.at(channel, left, y);
      if (rows.valueBytes == 1) roundLevels(out, right - left, levels, rows.bias(channel));
      else sumOne(out, right - left, rows.bias(channel), levels, rows.gain(channel));
    }
    restoreBeyond(rows, right, y);
  }
}

/** Onto rows of f32. Unless `mask` is 0, only where that bitmap of the canvas is 1. */
export function overlayRows(
  rows: Rows, left: i32, top: i32, right: i32, bottom: i32, scratch: Rows, opacity: f32, mask: usize, maskStep: i32,
): void {
  for (let y = top; y < bottom; y++) {
    for (let channel = 0; channel < 3; channel++) {
      const out = rows.at(channel, left, y);
      const levels = scratch.at(channel, left, y);
      const gain = rows.gain(channel);
      const bias = rows.bias(channel);
      if (mask) overMasked(out, right - left, levels, gain, bias, opacity, mask + y * maskStep + left);
      else over(out, right - left, levels, gain, bias, opacity);
    }
  }
}

/**
 * Zeroes what follows the last of some scratch rows. Colour kernels run over it, and a value that they changed again
 * and again would end as a denormal float, which is very slow.
 */
export function clearBeyond(scratch: Rows, right: i32, y: i32): void {
  for (let channel = 0; channel < 3; channel++) {
    const beyond = scratch.at(channel, right, y);
    for (let offset = 0; offset < 64; offset += 16) v128.store(beyond + offset, f32x4.splat(0));
  }
}
