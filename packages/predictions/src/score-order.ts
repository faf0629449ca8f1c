const DIGIT_BITS = 11;
const DIGIT = (1 << DIGIT_BITS) - 1;

/**
 * The indices of the scores that are at least `least`, best first. Equal scores keep their order.
 * It is a radix sort of their bits, since `sort` with a comparison takes longer than all the rest of NMS.
 */
export function byFallingScore(scores: ArrayLike<number>, least: number): Int32Array {
  const [lows, highs] = [new Int32Array(scores.length), new Int32Array(scores.length)];
  const bits = new DataView(new ArrayBuffer(8));
  const passing = new Int32Array(scores.length);
  let count = 0;
  for (let index = 0; index < scores.length; index++) {
    if (scores[index] < least) continue;
    passing[count++] = index;
    // Adding 0 makes -0 equal to 0. With these bits flipped, a better score is a smaller unsigned number.
    bits.setFloat64(0, scores[index] + 0, true);
    const flip = ~(bits.getInt32(4, true) >> 31);
    lows[index] = bits.getInt32(0, true) ^ flip;
    highs[index] = bits.getInt32(4, true) ^ (flip >>> 1);
  }
  return sortByWord(sortByWord(passing.subarray(0, count), lows), highs);
}

/** A stable sort by unsigned keys, which may overwrite `order`. */
function sortByWord(order: Int32Array, keys: Int32Array): Int32Array {
  let varying = 0;
  for (let at = 1; at < order.length; at++) varying |= keys[order[at]] ^ keys[order[0]];
  let spare: Int32Array = new Int32Array(order.length);
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    // As in the low bits of float32 scores.
    if (((varying >>> shift) & DIGIT) === 0) continue;
    const starts = new Int32Array(DIGIT + 2);
    for (let at = 0; at < order.length; at++) starts[((keys[order[at]] >>> shift) & DIGIT) + 1]++;
    for (let digit = 0; digit < DIGIT; digit++) starts[digit + 1] += starts[digit];
    for (let at = 0; at < order.length; at++) spare[starts[(keys[order[at]] >>> shift) & DIGIT]++] = order[at];
    [order, spare] = [spare, order];
  }
  return order;
}
