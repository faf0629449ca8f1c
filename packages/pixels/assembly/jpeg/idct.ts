import { BLOCK, BLOCK_BYTES } from './block';
import { ACROSS, constantsFor, DOWN, FIRST_SHIFT, ROUNDING, SECOND_SHIFT } from './idct-weights';

/** The zigzag stays in the top left 4 x 4 coefficients up to this step. */
const LAST_LOW_STEP = 9;

/** All magnitudes between the passes, ORed together. */
const MAGNITUDES = memory.data(16, 16);

/** Between the passes: for each line and its mirror image, a vector of the left frequencies and one of the right. */
const LINES = memory.data(BLOCK_BYTES, 64);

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
  // One half at a time fits the registers.
  inline.always(down(0, reduction, lowOnly, quantization));
  if (!lowOnly) inline.always(down(1, reduction, false, quantization));

  const weights = inline.always(constantsFor(reduction)) + ACROSS;
  const by02 = v128.load(weights), by13 = v128.load(weights, 16);
  const by46 = lowOnly ? by02 : v128.load(weights, 32), by57 = lowOnly ? by13 : v128.load(weights, 48);
  let mirror = out + ((8 >> reduction) - 1) * stride;
  let line = LINES;
  do {
    const samples = i8x16.narrow_i16x8_u(
      inline.always(across(line, 0, by02, by13, by46, by57, reduction, lowOnly)),
      inline.always(across(line, 1, by02, by13, by46, by57, reduction, lowOnly)),
    );
    v128.store64_lane(out, samples, 0);
    v128.store64_lane(mirror, samples, 1);
    out += stride;
    mirror -= stride;
    line += 32;
  } while (out < mirror);
}

/** The first pass, for the left half (0) or the right (1). */
function down(half: i32, reduction: i32, lowOnly: bool, quantization: usize): void {
  const rows02 = inline.always(takeVector(4 * half, quantization));
  const rows13 = inline.always(takeVector(4 * half + 1, quantization));
  const rows46 = lowOnly ? rows02 : inline.always(takeVector(4 * half + 2, quantization));
  const rows57 = lowOnly ? rows13 : inline.always(takeVector(4 * half + 3, quantization));
  const rounding = v128.load(inline.always(constantsFor(reduction)) + 16 * half, ROUNDING);
  // Written out, so that every address is a constant.
  let seen = inline.always(downTo(0, half, rows02, rows13, rows46, rows57, rounding, reduction, lowOnly));
  if (reduction < 2) {
    seen = v128.or(seen, inline.always(downTo(1, half, rows02, rows13, rows46, rows57, rounding, reduction, lowOnly)));
  }
  if (reduction < 1) {
    seen = v128.or(seen, inline.always(downTo(2, half, rows02, rows13, rows46, rows57, rounding, reduction, lowOnly)));
    seen = v128.or(seen, inline.always(downTo(3, half, rows02, rows13, rows46, rows57, rounding, reduction, lowOnly)));
  }
  v128.store(MAGNITUDES, v128.or(v128.load(MAGNITUDES), seen));
}

/** Half of a line and of its mirror image, which differ only in the sign of the odd rows. Returns the magnitudes. */
function downTo(
  line: i32, half: i32, rows02: v128, rows13: v128, rows46: v128, rows57: v128, rounding: v128,
  reduction: i32, lowOnly: bool,
): v128 {
  const weights = inline.always(constantsFor(reduction)) + DOWN + 64 * line;
  let even = i32x4.add(i32x4.dot_i16x8_s(rows02, v128.load(weights)), rounding);
  let odd = i32x4.dot_i16x8_s(rows13, v128.load(weights, 16));
  if (!lowOnly) {
    even = i32x4.add(even, i32x4.dot_i16x8_s(rows46, v128.load(weights, 32)));
    odd = i32x4.add(odd, i32x4.dot_i16x8_s(rows57, v128.load(weights, 48)));
  }
  const shift = FIRST_SHIFT + reduction;
  const upper = i32x4.shr_s(i32x4.add(even, odd), shift), lower = i32x4.shr_s(i32x4.sub(even, odd), shift);
  const both = i16x8.narrow_i32x4_s(upper, lower);
  v128.store(LINES + 32 * line + 16 * half, both);
  return i16x8.abs(both);
}

/** The second pass: the samples of a line (0) or of its mirror image (1), from their pairs of frequencies. */
function across(
  line: usize, mirror: i32, by02: v128, by13: v128, by46: v128, by57: v128, reduction: i32, lowOnly: bool,
): v128 {
  let even = i32x4.dot_i16x8_s(mirror ? v128.load32_splat(line, 8) : v128.load32_splat(line), by02);
  let odd = i32x4.dot_i16x8_s(mirror ? v128.load32_splat(line, 12) : v128.load32_splat(line, 4), by13);
  if (!lowOnly) {
    even = i32x4.add(even, i32x4.dot_i16x8_s(mirror ? v128.load32_splat(line, 24) : v128.load32_splat(line, 16), by46));
    odd = i32x4.add(odd, i32x4.dot_i16x8_s(mirror ? v128.load32_splat(line, 28) : v128.load32_splat(line, 20), by57));
  }
  const first = i32x4.shr_s(i32x4.add(even, odd), SECOND_SHIFT + reduction);
  if (reduction > 0) return i16x8.narrow_i32x4_s(first, first);
  const mirrored = i32x4.shr_s(i32x4.sub(even, odd), SECOND_SHIFT);
  return i16x8.narrow_i32x4_s(first, v128.shuffle<i32>(mirrored, mirrored, 3, 2, 1, 0));
}
