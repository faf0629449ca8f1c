/** The indices of the scores that are at least `least`, best first. Equal scores keep their order. */
export function byFallingScore(scores: ArrayLike<number>, least: number): Int32Array {
  const keys = new Float64Array(scores.length);
  let order = new Int32Array(scores.length);
  let count = 0;
  for (let index = 0; index < scores.length; index++) {
    keys[index] = scores[index];
    if (keys[index] >= least) order[count++] = index;
  }
  // A merge sort of our own: `sort` with a comparison takes longer than all the rest of NMS.
  let merged = new Int32Array(count);
  for (let run = 1; run < count; run *= 2) {
    for (let start = 0; start < count; start += 2 * run) {
      const middle = Math.min(start + run, count);
      const end = Math.min(middle + run, count);
      let a = start;
      let b = middle;
      let to = start;
      while (a < middle && b < end) {
        // Arithmetic, since a branch here is mispredicted every other time.
        const second = +(keys[order[b]] > keys[order[a]]);
        merged[to++] = order[a + second * (b - a)];
        a += 1 - second;
        b += second;
      }
      while (a < middle) merged[to++] = order[a++];
      while (b < end) merged[to++] = order[b++];
    }
    [order, merged] = [merged, order];
  }
  return order.subarray(0, count);
}
