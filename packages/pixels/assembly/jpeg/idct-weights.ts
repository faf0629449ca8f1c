import { paired } from './block';

// libjpeg's accurate integer transforms, multiplied out: a row for each output sample, a column for each frequency.
// Only the first four samples of eight are listed, since the others mirror them. The reduced transforms give the
// means of 2 and of 4 neighbouring samples, at twice and four times the scale.
const WEIGHTS = memory.data<i32>([
  8192, 11363,  10703,   9633,  8192,   6437,   4433,   2260,
  8192,  9633,   4433,  -2259, -8192, -11362, -10704,  -6436,
  8192,  6437,  -4433, -11362, -8192,   2261,  10704,   9633,
  8192,  2260, -10703,  -6436,  8192,   9633,  -4433, -11363,

  16384,  20995,  15137,   7373, 0,  -4926, -6270, -4176,
  16384,   8697, -15137, -17799, 0,  11893,  6270, -1730,
  16384,  -8697, -15137,  17799, 0, -11893,  6270,  1730,
  16384, -20995,  15137,  -7373, 0,   4926, -6270,  4176,

  32768,  29692, 0, -10426, 0,  6967, 0, -5906,
  32768, -29692, 0,  10426, 0, -6967, 0,  5906,
  0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0,
]);

// Offsets in the constants for one block size.
/** For each output line, four vectors that each repeat one pair of weights. */
export const DOWN = 0;
/** For each pair of frequencies, its weights for four output columns. */
export const ACROSS = 256;
/** What the first pass adds before it shifts, for the left half and for the right. */
export const ROUNDING = 320;
const CONSTANTS_BYTES = 352;

const CONSTANTS = memory.data(3 * CONSTANTS_BYTES, 16);

export const FIRST_SHIFT = 11;
export const SECOND_SHIFT = 18;

/** Added to a line's first frequency between the passes, this rounds the second pass and moves levels up by 128. */
export const LEVEL_OFFSET = 16 + 128 * 32;

/** `reduction` is 0, 1 or 2, for blocks of side 8, 4 or 2. */
export function constantsFor(reduction: i32): usize {
  return CONSTANTS + reduction * CONSTANTS_BYTES;
}

/** Weights are negated, because 16 bits hold -32768 but not 32768. The second pass undoes the first one's sign. */
function fillConstants(reduction: i32): void {
  const constants = constantsFor(reduction);
  for (let sample = 0; sample < 4; sample++) {
    const weights = WEIGHTS + (reduction * 4 + sample) * 32;
    for (let pair = 0; pair < 4; pair++) {
      const low = -load<i32>(weights + paired(2 * pair) * 4);
      const high = -load<i32>(weights + paired(2 * pair + 1) * 4);
      const both = (low & 0xffff) | (high << 16);
      v128.store(constants + sample * 64 + pair * 16, i32x4.splat(both), DOWN);
      store<i32>(constants + pair * 16 + sample * 4, both, ACROSS);
    }
  }
  const shift = FIRST_SHIFT + reduction;
  // One less than a half rounds a negated value exactly as a half rounds the value itself.
  const half = (1 << (shift - 1)) - 1;
  v128.store(constants, i32x4.replace_lane(i32x4.splat(half), 0, half - (LEVEL_OFFSET << shift)), ROUNDING);
  v128.store(constants + 16, i32x4.splat(half), ROUNDING);
}

for (let reduction = 0; reduction < 3; reduction++) fillConstants(reduction);
