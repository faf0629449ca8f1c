// libjpeg's "fancy" upsampling: 3/4 of the nearer sample and 1/4 of the next, with its alternating roundings.

function blend(near: v128, far: v128): v128 {
  return i16x8.add(i16x8.add(near, far), i16x8.add(near, near));
}

function blendLines(near: usize, far: usize): v128 {
  return inline.always(blend(v128.load8x8_u(near), v128.load8x8_u(far)));
}

/** Makes a line that lies between two, at the same width. */
export function upsampleDown(near: usize, far: usize, width: i32, rounding: i16, out: usize): void {
  const bias = i16x8.splat(rounding);
  for (let x = 0; x < width; x += 8) {
    const samples = i16x8.shr_u(i16x8.add(inline.always(blendLines(near + x, far + x)), bias), 2);
    v128.store64_lane(out + x, i8x16.narrow_i16x8_u(samples, samples), 0);
  }
}

/**
 * Makes a line that lies between two, at twice the width. With `far` the same as `near`, it only widens.
 * `sums` is room for `width` 16-bit values, with a margin on both sides.
 */
export function upsampleAcross(
  near: usize,
  far: usize,
  width: i32,
  evenRounding: i16,
  oddRounding: i16,
  sums: usize,
  out: usize,
): void {
  for (let x = 0; x < width; x += 8) v128.store(sums + 2 * x, inline.always(blendLines(near + x, far + x)));
  store<u16>(sums - 2, load<u16>(sums));
  store<u16>(sums + 2 * width, load<u16>(sums + 2 * width - 2));

  const evenBias = i16x8.splat(evenRounding);
  const oddBias = i16x8.splat(oddRounding);
  const before = sums - 2;
  for (let offset = 0; offset < 2 * width; offset += 16) {
    const middle = v128.load(before + offset, 2);
    const thrice = i16x8.add(middle, i16x8.add(middle, middle));
    const even = i16x8.shr_u(i16x8.add(i16x8.add(thrice, v128.load(before + offset)), evenBias), 4);
    const odd = i16x8.shr_u(i16x8.add(i16x8.add(thrice, v128.load(before + offset, 4)), oddBias), 4);
    v128.store(out + offset, v128.or(even, i16x8.shl(odd, 8)));
  }
}
