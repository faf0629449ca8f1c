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

/** A rank from 0 to 4. Inlined, it keeps only the comparisons for its rank, and calls on one five share theirs. */
function rankOfFive(rank: i32, a: v128, b: v128, c: v128, d: v128, e: v128): v128 {
  const lowA = i8x16.min_u(a, b), highA = i8x16.max_u(a, b);
  const lowB = i8x16.min_u(c, d), highB = i8x16.max_u(c, d);
  const innerA = i8x16.max_u(lowA, lowB), innerB = i8x16.min_u(highA, highB);
  const first = i8x16.min_u(lowA, lowB), second = i8x16.min_u(innerA, innerB);
  const third = i8x16.max_u(innerA, innerB), fourth = i8x16.max_u(highA, highB);
  if (rank == 0) return i8x16.min_u(first, e);
  if (rank == 1) return i8x16.max_u(first, i8x16.min_u(second, e));
  if (rank == 2) return i8x16.max_u(second, i8x16.min_u(third, e));
  if (rank == 3) return i8x16.max_u(third, i8x16.min_u(fourth, e));
  return i8x16.max_u(fourth, e);
}

// Each column is sorted once, for all the windows that hold it, into a line for each rank.
// A row is done in pieces, whose lines stay in the processor's nearest cache.
const PIECE = 1024;
const LINE = PIECE + 64;
const RANKS = memory.data(5 * LINE, 64);

/** With the columns sorted, the median is the middle of: the largest low, the middle middle, the smallest high. */
export function medianOfNine(out: usize, count: usize, above: usize, level: usize, below: usize): void {
  for (let start: usize = 0; start < count; start += PIECE) {
    const length = min<usize>(count - start, PIECE);
    for (let x: usize = 0, from = start; x < length + 16; x += 16, from += 16) {
      const a = v128.load(above + from), b = v128.load(level + from), c = v128.load(below + from);
      v128.store(x, least(a, b, c), RANKS);
      v128.store(x, middle(a, b, c), RANKS + LINE);
      v128.store(x, most(a, b, c), RANKS + 2 * LINE);
    }
    for (let x: usize = 0; x < length; x += 16, out += 16) {
      const low = most(v128.load(x, RANKS), v128.load(x, RANKS + 3), v128.load(x, RANKS + 6));
      const mid = middle(v128.load(x, RANKS + LINE), v128.load(x, RANKS + LINE + 3), v128.load(x, RANKS + LINE + 6));
      const high = least(
        v128.load(x, RANKS + 2 * LINE), v128.load(x, RANKS + 2 * LINE + 3), v128.load(x, RANKS + 2 * LINE + 6),
      );
      v128.store(out, middle(low, mid, high));
    }
  }
}

function sortColumnsOfFive(rows: usize, start: usize, length: usize): void {
  const first = load<usize>(rows) + start, second = load<usize>(rows, 4) + start, third = load<usize>(rows, 8) + start;
  const fourth = load<usize>(rows, 12) + start, fifth = load<usize>(rows, 16) + start;
  for (let x: usize = 0; x < length; x += 16) {
    const a = v128.load(first + x), b = v128.load(second + x), c = v128.load(third + x);
    const d = v128.load(fourth + x), e = v128.load(fifth + x);
    v128.store(x, inline.always(rankOfFive(0, a, b, c, d, e)), RANKS);
    v128.store(x, inline.always(rankOfFive(1, a, b, c, d, e)), RANKS + LINE);
    v128.store(x, inline.always(rankOfFive(2, a, b, c, d, e)), RANKS + 2 * LINE);
    v128.store(x, inline.always(rankOfFive(3, a, b, c, d, e)), RANKS + 3 * LINE);
    v128.store(x, inline.always(rankOfFive(4, a, b, c, d, e)), RANKS + 4 * LINE);
  }
}

/**
 * With the lines sorted too, the median is the middle of three from the diagonals that rise to the right:
 * the middle of the main one, the largest of the one before, and the smallest of the one after.
 */
function medianOfSortedColumns(at: usize): v128 {
  let a = v128.load(at), b = v128.load(at, 3), c = v128.load(at, 6), d = v128.load(at, 9), e = v128.load(at, 12);
  let before = inline.always(rankOfFive(3, a, b, c, d, e));
  const main0 = inline.always(rankOfFive(4, a, b, c, d, e));

  a = v128.load(at, LINE);
  b = v128.load(at, LINE + 3);
  c = v128.load(at, LINE + 6);
  d = v128.load(at, LINE + 9);
  e = v128.load(at, LINE + 12);
  before = i8x16.max_u(before, inline.always(rankOfFive(2, a, b, c, d, e)));
  const main1 = inline.always(rankOfFive(3, a, b, c, d, e));
  let after = inline.always(rankOfFive(4, a, b, c, d, e));

  a = v128.load(at, 2 * LINE);
  b = v128.load(at, 2 * LINE + 3);
  c = v128.load(at, 2 * LINE + 6);
  d = v128.load(at, 2 * LINE + 9);
  e = v128.load(at, 2 * LINE + 12);
  before = i8x16.max_u(before, inline.always(rankOfFive(1, a, b, c, d, e)));
  const main2 = inline.always(rankOfFive(2, a, b, c, d, e));
  after = i8x16.min_u(after, inline.always(rankOfFive(3, a, b, c, d, e)));

  a = v128.load(at, 3 * LINE);
  b = v128.load(at, 3 * LINE + 3);
  c = v128.load(at, 3 * LINE + 6);
  d = v128.load(at, 3 * LINE + 9);
  e = v128.load(at, 3 * LINE + 12);
  before = i8x16.max_u(before, inline.always(rankOfFive(0, a, b, c, d, e)));
  const main3 = inline.always(rankOfFive(1, a, b, c, d, e));
  after = i8x16.min_u(after, inline.always(rankOfFive(2, a, b, c, d, e)));

  a = v128.load(at, 4 * LINE);
  b = v128.load(at, 4 * LINE + 3);
  c = v128.load(at, 4 * LINE + 6);
  d = v128.load(at, 4 * LINE + 9);
  e = v128.load(at, 4 * LINE + 12);
  const main4 = inline.always(rankOfFive(0, a, b, c, d, e));
  after = i8x16.min_u(after, inline.always(rankOfFive(1, a, b, c, d, e)));

  return middle(before, inline.always(rankOfFive(2, main0, main1, main2, main3, main4)), after);
}

function medianOfTwentyFive(out: usize, count: usize, rows: usize): void {
  for (let start: usize = 0; start < count; start += PIECE) {
    const length = min<usize>(count - start, PIECE);
    sortColumnsOfFive(rows, start, length + 16);
    for (let at = RANKS; at < RANKS + length; at += 16, out += 16) {
      v128.store(out, inline.always(medianOfSortedColumns(at)));
    }
  }
}

function countReached(counts: v128, values: v128, guess: v128): v128 {
  return i8x16.sub(counts, i8x16.ge_u(values, guess));
}

/** Takes the bit back where no more than half the values reached the guess. */
function judged(guess: v128, bit: v128, counts: v128, half: v128): v128 {
  return v128.xor(guess, v128.and(bit, i8x16.le_u(counts, half)));
}

/** `taps` holds the addresses of a square of up to 255 pixels, column by column. */
export function medianRow(out: usize, count: usize, taps: usize, tapCount: usize): void {
  if (tapCount == 25) medianOfTwentyFive(out, count, taps);
  else medianByBits(out, count, taps, tapCount);
}

/** Finds the median a bit at a time, from the top. */
function medianByBits(out: usize, count: usize, taps: usize, tapCount: usize): void {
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
