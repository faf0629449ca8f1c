// V8 rebuilds a constant vector at each use, but keeps a loaded one in a register.
// It also leaves set-up such as a splat inside a `for` loop, which may not run, but moves it out of a `do` loop.

const CELL = memory.data(4, 4);

/** A vector that the compilers cannot see through. Call it before a loop. */
export function keep(value: f32): v128 {
  store<f32>(CELL, value);
  return v128.load32_splat(CELL);
}

/** Adding 1.5 x 2^23 leaves the rounded value in the low bits, for less than a saturating conversion costs. */
export const ROUNDER: f32 = 12582912;

export function rounded(values: v128, rounder: v128): v128 {
  return i32x4.sub(f32x4.add(values, rounder), rounder);
}

export function keepWord(value: i32): v128 {
  store<i16>(CELL, value);
  return v128.load16_splat(CELL);
}

/** A fine level is 16 bits, of which these are the fraction. */
export const FINE_BITS = 7;
