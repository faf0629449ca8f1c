// A scan's bytes are first copied without their stuffing, and backwards. A little-endian load then gives the next
// bits in order, and reading needs no refill and no check for markers. A position is an address in bits, and falls.

const REVERSE = memory.data<u8>([15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0], 16);

/** The position of the highest bit of the byte at an address, as `peek` counts it. */
export function positionOf(address: usize): u32 {
  return <u32>(address - 7) * 8 + 7;
}

/** At least 57 bits, the next one highest. */
export function peek(position: u32): u64 {
  return peekPast(position, 0);
}

/** The bits after the next `skipped`. The load need not wait for that number, as it would for a new position. */
export function peekPast(position: u32, skipped: i32): u64 {
  return load<u64>(position >> 3) << u64((~position & 7) + skipped);
}

/** As `peekPast` for up to 32 bits, but the low 16 bits are those of the skipped ones, read as a number. */
export function peekRound(position: u32, skipped: u64): u64 {
  return rotl<u64>(peek(position) & ~0xffff, skipped);
}

/** The position just past the bits that `unstuff` copied. */
export let endPosition: u32 = 0;

/** Copies downwards from `top`, and returns the address of the marker that ends the data. There must be one. */
export function unstuff(from: usize, top: usize): usize {
  const reverse = v128.load(REVERSE);
  const allOnes = i8x16.splat(-1);
  let to = top;
  while (true) {
    const bytes = v128.load(from);
    v128.store(to - 15, i8x16.swizzle(bytes, reverse));
    const found = i8x16.bitmask(i8x16.eq(bytes, allOnes));
    if (found == 0) {
      from += 16;
      to -= 16;
      continue;
    }
    from += ctz(found);
    to -= ctz(found);
    if (load<u8>(from, 1) != 0) break;
    from += 2;
    to -= 1;
  }
  endPosition = positionOf(to);
  return from;
}
