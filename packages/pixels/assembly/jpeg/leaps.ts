// For blocks that are passed over. With no values to give, one look-up can cover every symbol whose code is in sight.
import { advanceOf, ENTRIES, LOOKAHEAD, TABLE_BYTES, TOO_LONG } from './huffman-table';

@unmanaged
export class Leap {
  bits: u8;
  /** Along the zigzag, plus END_OF_BLOCK if the last symbol is that. TOO_LONG if no code is in sight. */
  advance: u8;
  /** The same for the first symbol alone. 0 if no code is in sight. */
  firstBits: u8;
  firstAdvance: u8;
}

const LEAP_BYTES = 4;

/** No symbol joins a leap that has come this far, or has ended its block. */
const LONGEST_LEAP = 63;

/** While leaps are built: the length of each one's first code. */
const CODE_LENGTHS = memory.data(ENTRIES);

/** An AC table has this much room after it. */
export const LEAPS_BYTES = ENTRIES * LEAP_BYTES;

function leapOf(table: usize, index: i32): Leap {
  return changetype<Leap>(table + TABLE_BYTES + index * LEAP_BYTES);
}

export function leapAt(table: usize, bits: u64): Leap {
  return leapOf(table, <i32>(bits >> (64 - LOOKAHEAD)));
}

/** `definition` is the one that the table was built from. */
export function buildLeaps(table: usize, definition: usize): void {
  let index = 0;
  let symbols = definition + 16;
  // Codes count upwards, so their entries follow each other.
  for (let length = 1; length <= LOOKAHEAD; length++) {
    for (const end = symbols + load<u8>(definition + length - 1); symbols < end; symbols++) {
      const symbol = <i32>load<u8>(symbols);
      for (const last = index + (ENTRIES >> length); index < last; index++) {
        const leap = leapOf(table, index);
        store<u8>(CODE_LENGTHS + index, length);
        leap.firstBits = <u8>(length + (symbol & 15));
        leap.firstAdvance = <u8>advanceOf(symbol);
      }
    }
  }
  const coded = index;
  for (; index < ENTRIES; index++) {
    leapOf(table, index).advance = <u8>TOO_LONG;
    leapOf(table, index).firstBits = 0;
    store<u8>(CODE_LENGTHS + index, LOOKAHEAD + 1);
  }
  for (index = 0; index < coded; index++) {
    let bits = 0, advance = 0;
    for (let next = index; advance < LONGEST_LEAP && bits + <i32>load<u8>(CODE_LENGTHS + next) <= LOOKAHEAD;) {
      bits += leapOf(table, next).firstBits;
      advance += leapOf(table, next).firstAdvance;
      next = (index << bits) & (ENTRIES - 1);
    }
    leapOf(table, index).bits = <u8>bits;
    leapOf(table, index).advance = <u8>advance;
  }
}
