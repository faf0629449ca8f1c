// The end of a resize and `scaleHsv` in one loop, from fine levels to bytes, eight pixels at a time.
// hsv.ts explains the depths. Before rounding, a level is within a tenth of the one that it gives.
import { FINE_BITS, keep, keepWord } from './constants';
import { UNIT_BITS } from './taps';
import { highPairs, lowPairs } from './vectors';

/** src/render/records.ts names these fields, in this order. */
@unmanaged
export class HsvGains {
  /** In sixths of a turn, from -1 to 1. */
  turn: f32;
  /** Both from 0 to under 2. */
  saturationGain: f32;
  valueGain: f32;
}

/** The fraction of a result. Two bits fewer than a fine level's leave room for a stretch of under 4. */
const RESULT_BITS = FINE_BITS - 2;

function blended(a: usize, b: usize, weights: v128): v128 {
  const upper = v128.load(a);
  const lower = v128.load(b);
  const low = i32x4.shr_s(i32x4.dot_i16x8_s(lowPairs(upper, lower), weights), UNIT_BITS);
  return i16x8.narrow_i32x4_s(low, i32x4.shr_s(i32x4.dot_i16x8_s(highPairs(upper, lower), weights), UNIT_BITS));
}

function evenFloats(words: v128, lowHalves: v128): v128 {
  return f32x4.convert_i32x4_s(v128.and(words, lowHalves));
}

function oddFloats(words: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.shr_u(words, 16));
}

/** Adding a power of two leaves a rounded multiple of its last place in a float's low 16 bits. */
function toWords(even: v128, odd: v128, rounder: v128): v128 {
  const high = i32x4.shl(f32x4.add(odd, rounder), 16);
  return v128.shuffle<i16>(f32x4.add(even, rounder), high, 0, 9, 2, 11, 4, 13, 6, 15);
}

/**
 * One channel. Unless `last` is the greatest or the least level, its depth is at a limit anyway. So in place of a
 * product, a choice adds `shift` or, with `rest` more, the remainder of the spread.
 */
function turned(
  own: v128, next: v128, last: v128, shift: v128, rest: v128, spread: v128, value: v128, stretch: v128,
): v128 {
  const sum = i16x8.add(i16x8.add(next, shift), v128.and(rest, i16x8.gt_s(last, next)));
  const depth = i16x8.min_u(i16x8.sub_sat_u(sum, own), spread);
  return i16x8.shr_s(i16x8.sub(value, i16x8.q15mulr_sat_s(depth, stretch)), RESULT_BITS);
}

/** `a` and `b` are the red planes of two rows, whose other planes follow `stride` apart. */
export function twoToHsvBytes(
  reds: usize, greens: usize, blues: usize, count: usize, a: usize, b: usize, stride: usize, weights: i32,
  hsv: HsvGains,
): void {
  // With green and blue swapped, hue runs the other way.
  const isForward = hsv.turn >= 0;
  const toNext = isForward ? stride : stride + stride;
  const toLast = isForward ? stride + stride : stride;
  const nexts = isForward ? greens : blues;
  const lasts = isForward ? blues : greens;
  const pair = i32x4.splat(weights);
  const turn = keepWord(<i32>(abs(hsv.turn) * 32767 + 0.5));
  const fullSpread = keep(1 / hsv.saturationGain);
  const gain = keep(hsv.valueGain / <f32>(1 << (FINE_BITS - RESULT_BITS)));
  const white = keep(<f32>(255 << RESULT_BITS));
  const lowHalves = keep(reinterpret<f32>(0xffff));
  // With half a level, so that the last shift rounds.
  const valueRounder = keep(<f32>((1 << 23) + (1 << (RESULT_BITS - 1))));
  const stretchRounder = keep(<f32>(1 << (23 - 15)));
  let x: usize = 0;
  do {
    const red = inline.always(blended(a, b, pair));
    const next = inline.always(blended(a + toNext, b + toNext, pair));
    const last = inline.always(blended(a + toLast, b + toLast, pair));
    const most = i16x8.max_s(i16x8.max_s(red, next), last);
    const spread = i16x8.sub(most, i16x8.min_s(i16x8.min_s(red, next), last));

    // Only floats can divide. Black gives a NaN, which meets depths of 0.
    const evenMost = evenFloats(most, lowHalves);
    const oddMost = oddFloats(most);
    const evenValue = f32x4.pmin(f32x4.mul(evenMost, gain), white);
    const oddValue = f32x4.pmin(f32x4.mul(oddMost, gain), white);
    const evenSpread = evenFloats(spread, lowHalves);
    const evenStretch = f32x4.div(evenValue, f32x4.pmax(f32x4.mul(evenMost, fullSpread), evenSpread));
    const oddStretch = f32x4.div(oddValue, f32x4.pmax(f32x4.mul(oddMost, fullSpread), oddFloats(spread)));
    const value = inline.always(toWords(evenValue, oddValue, valueRounder));
    const stretch = inline.always(toWords(evenStretch, oddStretch, stretchRounder));

    const shift = i16x8.q15mulr_sat_s(spread, turn);
    const rest = i16x8.sub(i16x8.sub(spread, shift), shift);
    const firstTwo = i8x16.narrow_i16x8_u(
      inline.always(turned(red, next, last, shift, rest, spread, value, stretch)),
      inline.always(turned(next, last, red, shift, rest, spread, value, stretch)),
    );
    const third = inline.always(turned(last, red, next, shift, rest, spread, value, stretch));
    v128.store64_lane(reds + x, firstTwo, 0);
    v128.store64_lane(nexts + x, firstTwo, 1);
    v128.store64_lane(lasts + x, i8x16.narrow_i16x8_u(third, third), 0);
    a += 16;
    b += 16;
    x += 8;
  } while (x < count);
}
