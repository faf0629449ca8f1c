// A straight table of levels, in a form that SIMD can look up: tables of 16 entries.
// What a line adds to a level is a part for the level's high four bits, plus a part for its low four. Rounding needs
// only to know whether their fractions carry, and that depends on their order alone, which four bits hold.
import { keepWord } from './constants';

@unmanaged
export class Line {
  /** By the high bits: the whole part, signed. */
  wholes: v128;
  /** By the high bits: how many of the low parts carry with it. */
  carries: v128;
  /** By the low bits: 16 x the whole part, plus the rank of the fraction. */
  lows: v128;
}

function fraction(value: f64): f64 {
  return value - floor(value);
}

/** For the rounded gain x level + offset. It is right only if no level moves by over 127, and the gain is near 1. */
export function planLine(line: Line, gain: f64, offset: f64): void {
  const record = changetype<usize>(line);
  const slope = gain - 1;
  const lift = max(-15 * slope, 0);
  for (let i = 0; i < 16; i++) {
    const low = slope * i + lift;
    const high = slope * 16 * i - lift + offset + 0.5;
    let rank = 15, carries = 0;
    for (let other = 0; other < 16; other++) {
      const otherFraction = fraction(slope * other + lift);
      rank -= i32(otherFraction > fraction(low));
      carries += i32(otherFraction + fraction(high) >= 1);
    }
    store<i8>(record + i, <i32>floor(high), offsetof<Line>('wholes'));
    store<u8>(record + i, carries, offsetof<Line>('carries'));
    store<u8>(record + i, 16 * <i32>low + rank, offsetof<Line>('lows'));
  }
}

function along(levels: v128, wholes: v128, carries: v128, lows: v128, lowBits: v128, sign: v128): v128 {
  const high = v128.and(i16x8.shr_u(levels, 4), lowBits);
  const sum = i8x16.add(i8x16.swizzle(carries, high), i8x16.swizzle(lows, v128.and(levels, lowBits)));
  const move = i8x16.add(i8x16.swizzle(wholes, high), v128.and(i16x8.shr_u(sum, 4), lowBits));
  return v128.xor(i8x16.add_sat_s(v128.xor(levels, sign), move), sign);
}

export function followLine(out: usize, count: usize, bytes: usize, line: Line): void {
  const wholes = line.wholes, carries = line.carries, lows = line.lows;
  const lowBits = keepWord(0x0f0f), sign = keepWord(0x8080);
  const end = out + count;
  do {
    v128.store(out, inline.always(along(v128.load(bytes), wholes, carries, lows, lowBits, sign)));
    v128.store(out, inline.always(along(v128.load(bytes, 16), wholes, carries, lows, lowBits, sign)), 16);
    v128.store(out, inline.always(along(v128.load(bytes, 32), wholes, carries, lows, lowBits, sign)), 32);
    v128.store(out, inline.always(along(v128.load(bytes, 48), wholes, carries, lows, lowBits, sign)), 48);
    bytes += 64;
    out += 64;
  } while (out < end);
}
