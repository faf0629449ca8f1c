// Each function writes whole groups of pixels, so up to 64 bytes past the end of its line.
import { highPairs, lowPairs } from '../vectors';

// libjpeg's colour tables as products that give the same level for every input. The factors' whole parts are added apart.
const RED_PER_CR = 13173; // 1.402 - 1, in 15 bits
const BLUE_PER_CB = 25297; // 1.772 - 1, in 15 bits
const GREEN_PER_CB = -22554; // -0.34414, in 16 bits
const GREEN_PER_CR = 18734; // -0.71414 + 1, in 16 bits

// V8 rebuilds a constant vector at each use, but keeps a loaded one in a register.
const FACTORS = memory.data<i32>(
  [128 * 0x10001, RED_PER_CR * 0x10001, BLUE_PER_CB * 0x10001, (GREEN_PER_CR << 16) | (GREEN_PER_CB & 0xffff), 1 << 15],
  16,
);
/** Picks four pixels from four pairs of red and green followed by eight blues. */
const FIRST_ORDER = memory.data<u8>([0, 1, 8, 2, 3, 9, 4, 5, 10, 6, 7, 11, 0, 0, 0, 0], 16);
const LAST_ORDER = memory.data<u8>([0, 1, 12, 2, 3, 13, 4, 5, 14, 6, 7, 15, 0, 0, 0, 0], 16);
const TRIPLE = memory.data<u8>([
  0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5,
  5, 5, 6, 6, 6, 7, 7, 7, 8, 8, 8, 9, 9, 9, 10, 10,
  10, 11, 11, 11, 12, 12, 12, 13, 13, 13, 14, 14, 14, 15, 15, 15,
], 16);

export function yccToRgb(lumaLine: usize, cbLine: usize, crLine: usize, width: i32, out: usize): void {
  const middle = v128.load32_splat(FACTORS);
  const redPerCr = v128.load32_splat(FACTORS, 4);
  const bluePerCb = v128.load32_splat(FACTORS, 8);
  const greenPerBoth = v128.load32_splat(FACTORS, 12);
  const half = v128.load32_splat(FACTORS, 16);
  const firstOrder = v128.load(FIRST_ORDER);
  const lastOrder = v128.load(LAST_ORDER);
  for (let x = 0; x < width; x += 8, out += 24) {
    const luma = v128.load8x8_u(lumaLine + x);
    const cb = i16x8.sub(v128.load8x8_u(cbLine + x), middle);
    const cr = i16x8.sub(v128.load8x8_u(crLine + x), middle);
    const red = i16x8.add(i16x8.add(luma, cr), i16x8.q15mulr_sat_s(cr, redPerCr));
    const blue = i16x8.add(i16x8.add(luma, cb), i16x8.q15mulr_sat_s(cb, bluePerCb));
    const greenLow = i32x4.shr_s(i32x4.add(i32x4.dot_i16x8_s(lowPairs(cb, cr), greenPerBoth), half), 16);
    const greenHigh = i32x4.shr_s(i32x4.add(i32x4.dot_i16x8_s(highPairs(cb, cr), greenPerBoth), half), 16);
    const green = i16x8.add(i16x8.sub(luma, cr), i16x8.narrow_i32x4_s(greenLow, greenHigh));

    const firstFour = i8x16.narrow_i16x8_u(lowPairs(red, green), blue);
    const lastFour = i8x16.narrow_i16x8_u(highPairs(red, green), blue);
    v128.store(out, i8x16.swizzle(firstFour, firstOrder));
    v128.store(out, i8x16.swizzle(lastFour, lastOrder), 12);
  }
}

export function greyToRgb(line: usize, width: i32, out: usize): void {
  for (let x = 0; x < width; x += 16, out += 48) {
    const grey = v128.load(line + x);
    v128.store(out, i8x16.swizzle(grey, v128.load(TRIPLE)));
    v128.store(out, i8x16.swizzle(grey, v128.load(TRIPLE, 16)), 16);
    v128.store(out, i8x16.swizzle(grey, v128.load(TRIPLE, 32)), 32);
  }
}
