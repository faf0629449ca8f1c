// Medians on rows of interleaved RGB bytes, whose edges the driver has extended.

function least(a: v128, b: v128, c: v128): v128 {
  return i8x16.min_u(i8x16.min_u(a, b), c);
}

function most(a: v128, b: v128, c: v128): v128 {
  return i8x16.max_u(i8x16.max_u(a, b), c);
}

function middle(a: v128, b: v128, c: v128): v128 {
  return i8x16.max_u(i8x16.min_u(a, b), i8x16.min_u(i8x16.max_u(a, b), c));
}

/** With each row of 3 x 3 sorted, the median is the middle of: the largest low, the middle middle, the smallest high. */
export function medianOfNine(out: usize, count: usize, above: usize, level: usize, below: usize): void {
  for (let x: usize = 0; x < count; x += 16) {
    const a = v128.load(above + x), b = v128.load(above + x, 3), c = v128.load(above + x, 6);
    const d = v128.load(level + x), e = v128.load(level + x, 3), f = v128.load(level + x, 6);
    const g = v128.load(below + x), h = v128.load(below + x, 3), i = v128.load(below + x, 6);
    const low = most(least(a, b, c), least(d, e, f), least(g, h, i));
    const mid = middle(middle(a, b, c), middle(d, e, f), middle(g, h, i));
    const high = least(most(a, b, c), most(d, e, f), most(g, h, i));
    v128.store(out + x, middle(low, mid, high));
  }
}

function countReached(counts: v128, values: v128, guess: v128): v128 {
  return i8x16.sub(counts, i8x16.ge_u(values, guess));
}

/** Takes the bit back where no more than half the values reached the guess. */
function judged(guess: v128, bit: v128, counts: v128, half: v128): v128 {
  return v128.xor(guess, v128.and(bit, i8x16.le_u(counts, half)));
}

/** The median of the rows at `taps`, found a bit at a time from the top. `taps` holds up to 255 addresses. */
export function medianRow(out: usize, count: usize, taps: usize, tapCount: usize): void {
  const zero = i8x16.splat(0);
  const half = i8x16.splat(<i8>(tapCount >> 1));
  const end = taps + 4 * tapCount;
  for (let x: usize = 0; x < count; x += 64) {
    let a = zero, b = zero, c = zero, d = zero;
    for (let place = 128; place > 0; place >>= 1) {
      const bit = i8x16.splat(<i8>place);
      a = v128.or(a, bit);
      b = v128.or(b, bit);
      c = v128.or(c, bit);
      d = v128.or(d, bit);
      let overA = zero, overB = zero, overC = zero, overD = zero;
      let tap = taps;
      do {
        const from = load<usize>(tap) + x;
        overA = countReached(overA, v128.load(from), a);
        overB = countReached(overB, v128.load(from, 16), b);
        overC = countReached(overC, v128.load(from, 32), c);
        overD = countReached(overD, v128.load(from, 48), d);
        tap += 4;
      } while (tap < end);
      a = judged(a, bit, overA, half);
      b = judged(b, bit, overB, half);
      c = judged(c, bit, overC, half);
      d = judged(d, bit, overD, half);
    }
    v128.store(out + x, a);
    v128.store(out + x, b, 16);
    v128.store(out + x, c, 32);
    v128.store(out + x, d, 48);
  }
}
