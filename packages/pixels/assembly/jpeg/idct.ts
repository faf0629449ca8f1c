import { BLOCK, BLOCK_BYTES } from './block';
import { ACROSS, constantsFor, DOWN, FIRST_SHIFT, ROUNDING, SECOND_SHIFT } from './idct-weights';

/** The zigzag stays in the top left 4 x 4 coefficients up to this step. */
const LAST_LOW_STEP = 9;

/** All magnitudes between the passes, ORed together. */
const MAGNITUDES = memory.data(16, 16);

/** Whether a value since the last call was far too large for a real image. libjpeg's own builds disagree on those. */
export function takeOverflow(): bool {
  const large = i16x8.shr_u(v128.load(MAGNITUDES), 14);
  v128.store(MAGNITUDES, i32x4.splat(0));
  return v128.any_true(large);
}

/** Turns BLOCK, which has nothing past `lastStep`, into `size` lines of samples, and clears it. Writes 8 bytes a line. */
export function inverseDct(lastStep: i32, quantization: usize, size: i32, out: usize, stride: usize): void {
  // As the two arms of one `if`, the calls for size 8 would be merged by the optimiser, and branch at run time.
  if (size == 8 && lastStep > LAST_LOW_STEP) {
    inline.always(transform(0, false, quantization, out, stride));
  } else if (size == 8) {
    inline.always(transform(0, true, quantization, out, stride));
  } else if (size == 4) {
    inline.always(transform(1, false, quantization, out, stride));
  } else if (size == 2) {
    inline.always(transform(2, false, quantization, out, stride));
  } else {
    const mean = (<i32>load<i16>(BLOCK) * <i32>load<i16>(quantization) + 4) >> 3;
    store<u8>(out, min(max(mean + 128, 0), 255));
    for (let offset = 0; offset < BLOCK_BYTES; offset += 16) v128.store(offset, i32x4.splat(0), BLOCK);
  }
}

function takeVector(index: i32, quantization: usize): v128 {
  const coefficients = v128.load(BLOCK + index * 16);
  v128.store(BLOCK + index * 16, i32x4.splat(0));
  return i16x8.mul(coefficients, v128.load(quantization + index * 16));
}

/** Inlined with constant `reduction` and `lowOnly`, which leaves none of the branches on them. */
function transform(reduction: i32, lowOnly: bool, quantization: usize, out: usize, stride: usize): void {
  const constants = inline.always(constantsFor(reduction));
  const zero = i32x4.splat(0);
  const left02 = inline.always(takeVector(0, quantization));
  const left13 = inline.always(takeVector(1, quantization));
  const left46 = lowOnly ? zero : inline.always(takeVector(2, quantization));
  const left57 = lowOnly ? zero : inline.always(takeVector(3, quantization));
  const right02 = lowOnly ? zero : inline.always(takeVector(4, quantization));
  const right13 = lowOnly ? zero : inline.always(takeVector(5, quantization));
  const right46 = lowOnly ? zero : inline.always(takeVector(6, quantization));
  const right57 = lowOnly ? zero : inline.always(takeVector(7, quantization));
  let magnitudes = v128.load(MAGNITUDES);

  // Each turn makes a line and its mirror image, which differ only in the sign of the odd frequencies.
  let mirror = out + ((8 >> reduction) - 1) * stride;
  let weights = constants + DOWN;
  do {
    const down02 = v128.load(weights);
    const down13 = v128.load(weights, 16);
    let even = i32x4.add(i32x4.dot_i16x8_s(left02, down02), v128.load(constants, ROUNDING));
    let odd = i32x4.dot_i16x8_s(left13, down13);
    let right = zero;
    if (!lowOnly) {
      const down46 = v128.load(weights, 32);
      const down57 = v128.load(weights, 48);
      even = i32x4.add(even, i32x4.dot_i16x8_s(left46, down46));
      odd = i32x4.add(odd, i32x4.dot_i16x8_s(left57, down57));
      const rightEven = i32x4.add(dotSum(right02, down02, right46, down46), v128.load(constants + 16, ROUNDING));
      right = inline.always(mirrorLines(rightEven, dotSum(right13, down13, right57, down57), reduction));
      magnitudes = v128.or(magnitudes, i16x8.abs(right));
    }
    const left = inline.always(mirrorLines(even, odd, reduction));
    magnitudes = v128.or(magnitudes, i16x8.abs(left));

    const samples = i8x16.narrow_i16x8_u(
      inline.always(across(lane0(left), lane1(left), lane0(right), lane1(right), reduction, lowOnly)),
      inline.always(across(lane2(left), lane3(left), lane2(right), lane3(right), reduction, lowOnly)),
    );
    v128.store64_lane(out, samples, 0);
    v128.store64_lane(mirror, samples, 1);
    out += stride;
    mirror -= stride;
    weights += 64;
  } while (out < mirror);
  v128.store(MAGNITUDES, magnitudes);
}

/** Ends the first pass: four frequencies of a line, then the same four of its mirror image. */
function mirrorLines(even: v128, odd: v128, reduction: i32): v128 {
  const shift = FIRST_SHIFT + reduction;
  return i16x8.narrow_i32x4_s(i32x4.shr_s(i32x4.add(even, odd), shift), i32x4.shr_s(i32x4.sub(even, odd), shift));
}

/** The second pass: one line's samples from its pairs of frequencies. */
function across(pair02: v128, pair13: v128, pair46: v128, pair57: v128, reduction: i32, lowOnly: bool): v128 {
  const weights = inline.always(constantsFor(reduction)) + ACROSS;
  let even = i32x4.dot_i16x8_s(pair02, v128.load(weights));
  let odd = i32x4.dot_i16x8_s(pair13, v128.load(weights, 16));
  if (!lowOnly) {
    even = i32x4.add(even, i32x4.dot_i16x8_s(pair46, v128.load(weights, 32)));
    odd = i32x4.add(odd, i32x4.dot_i16x8_s(pair57, v128.load(weights, 48)));
  }
  const first = i32x4.shr_s(i32x4.add(even, odd), SECOND_SHIFT + reduction);
  if (reduction > 0) return i16x8.narrow_i32x4_s(first, first);
  const mirrored = i32x4.shr_s(i32x4.sub(even, odd), SECOND_SHIFT);
  return i16x8.narrow_i32x4_s(first, v128.shuffle<i32>(mirrored, mirrored, 3, 2, 1, 0));
}

function dotSum(a: v128, aWeights: v128, b: v128, bWeights: v128): v128 {
  return i32x4.add(i32x4.dot_i16x8_s(a, aWeights), i32x4.dot_i16x8_s(b, bWeights));
}

function lane0(v: v128): v128 {
  return v128.shuffle<i32>(v, v, 0, 0, 0, 0);
}

function lane1(v: v128): v128 {
  return v128.shuffle<i32>(v, v, 1, 1, 1, 1);
}

function lane2(v: v128): v128 {
  return v128.shuffle<i32>(v, v, 2, 2, 2, 2);
}

function lane3(v: v128): v128 {
  return v128.shuffle<i32>(v, v, 3, 3, 3, 3);
}
