// A block's 64 coefficients are laid out for dot products, so that the inverse DCT needs no transposing.
// Frequencies pair up as (0, 2), (1, 3), (4, 6), (5, 7). Each of eight vectors holds one pair of rows,
// side by side, for four columns in that same order: vectors 0 to 3 the left half, 4 to 7 the right.

export const BLOCK_BYTES = 128;

/** The block being decoded. All zeros between blocks. */
export const BLOCK = memory.data(BLOCK_BYTES, 64);

/** The offset in a block of each step along the zigzag. */
const ZIGZAG = memory.data(64, 64);

/** A frequency's place in the order 0, 2, 1, 3, 4, 6, 5, 7. The order is its own inverse. */
export function paired(frequency: i32): i32 {
  return (frequency & 4) | ((frequency & 1) << 1) | ((frequency & 2) >> 1);
}

function fillZigzag(): void {
  let step = 0;
  for (let diagonal = 0; diagonal < 15; diagonal++) {
    for (let along = max(0, diagonal - 7); along <= min(7, diagonal); along++) {
      const y = diagonal & 1 ? along : diagonal - along;
      const row = paired(y);
      const column = paired(diagonal - y);
      store<u8>(ZIGZAG + step++, (column >> 2) * 64 + (row >> 1) * 16 + (column & 3) * 4 + (row & 1) * 2);
    }
  }
}

fillZigzag();

function offsetOfStep(step: i32): usize {
  return load<u8>(step, ZIGZAG);
}

export function setCoefficient(step: i32, value: i32): void {
  store<i16>(offsetOfStep(step), value, BLOCK);
}

/** Lays out a file's 64 quantisation steps like a block. */
export function loadQuantization(target: usize, definition: usize): void {
  for (let step = 0; step < 64; step++) store<u16>(target + offsetOfStep(step), load<u8>(definition + step));
}
