// Replaces bytes by a table's. SIMD cannot look up, so they go two at a time, through a table of all pairs.

/** Makes 65,536 entries of two bytes from 256 of one. */
export function pairTable(out: usize, table: usize): void {
  for (let second: usize = 0; second < 256; second++) {
    const high = i16x8.splat(<i16>load<u8>(table + second) << 8);
    for (let first: usize = 0; first < 256; first += 8, out += 16) {
      v128.store(out, v128.or(v128.load8x8_u(table + first), high));
    }
  }
}

function lookUpFour(out: usize, bytes: usize, pairs: usize): void {
  store<u16>(out, load<u16>(pairs + 2 * <usize>load<u16>(bytes)));
  store<u16>(out, load<u16>(pairs + 2 * <usize>load<u16>(bytes, 2)), 2);
  store<u16>(out, load<u16>(pairs + 2 * <usize>load<u16>(bytes, 4)), 4);
  store<u16>(out, load<u16>(pairs + 2 * <usize>load<u16>(bytes, 6)), 6);
}

export function lookUpPairs(out: usize, count: usize, bytes: usize, pairs: usize): void {
  for (const end = out + count; out < end; out += 16, bytes += 16) {
    inline.always(lookUpFour(out, bytes, pairs));
    inline.always(lookUpFour(out + 8, bytes + 8, pairs));
  }
}

/** From `rows` rows of `count` bytes that are `step` apart, to rows that follow each other. */
export function lookUpRows(out: usize, count: usize, rows: i32, bytes: usize, step: usize, pairs: usize): void {
  for (; rows > 0; rows--, out += count, bytes += step) lookUpPairs(out, count, bytes, pairs);
}
