// A table is indexed by the next LOOKAHEAD bits. An entry holds up to two coefficients.
// The last one's value may run on past the lookahead: once its sign is in sight, its other bits only add to it.

export const LOOKAHEAD = 10;
/** A DC table has one symbol to find, and leaves the processor's cache to the others. */
export const DC_LOOKAHEAD = 7;
export const ENTRIES = 1 << LOOKAHEAD;
const ENTRY_BYTES = 8;

/** As an advance: the block ends here. */
export const END_OF_BLOCK = 128;
/** As an advance: the first symbol and its sign are longer than the lookahead. */
export const TOO_LONG = 255;

/** An advance is a step along the zigzag. An entry with one coefficient has it as both first and last. */
@unmanaged
export class Entry {
  bits: u8;
  advance: u8;
  /** If TOO_LONG: the length of the code, or 0 if that alone is too long. */
  firstBits: u8;
  /** If TOO_LONG: the symbol. */
  firstAdvance: u8;
  /** With the bits that are out of sight as zeros. */
  firstValue: u16;
  /** The last value less all the entry's bits, read as a number. */
  lastBase: u16;
}

// After the entries, for each length of code: the first code past that length, and the offset from code to symbol.
const LIMITS = ENTRIES * ENTRY_BYTES;
const OFFSETS = LIMITS + 17 * 4;
export const TABLE_BYTES = OFFSETS + 17 * 4 + 8;

/** For the table built last: how many of each entry's bits must be in sight. */
const SIGHTS = memory.data(ENTRIES);

export function entryAt(table: usize, bits: u64, lookahead: i32 = LOOKAHEAD): Entry {
  return changetype<Entry>(table + <usize>(bits >> u64(64 - lookahead)) * ENTRY_BYTES);
}

/** The last coefficient, in the low 16 bits. `turned` is what `peekRound` gives for the entry's bits. */
export function lastValue(entry: Entry, turned: u64): i32 {
  return <i32>entry.lastBase + <i32>turned;
}

/** Call when the entry's `bits` are set. */
function setLastValue(entry: Entry, index: i32, lookahead: i32, value: i32): void {
  entry.lastBase = <u16>(value - <i32>(((<u64>index) << u64(entry.bits)) >> u64(lookahead)));
}

/** The value of the highest `size` bits. JPEG writes a negative value as its ones' complement. */
export function signedValue(bits: u64, size: i32): i32 {
  const magnitude = <i32>((bits >> 32) >> u64(32 - size));
  return magnitude - (((1 << size) - 1) & ~(<i32>((<i64>bits) >> 63)));
}

/** A symbol holds a run of zeros and a size. With size 0, it is sixteen zeros or the end. */
export function advanceOf(symbol: i32): i32 {
  return (symbol & 15) != 0 || symbol == 0xf0 ? (symbol >> 4) + 1 : END_OF_BLOCK;
}

/** For a code longer than the lookahead: its length times 256 plus its symbol, or 0 if there is no such code. */
export function findLongCode(table: usize, bits: u64, lookahead: i32 = LOOKAHEAD): i32 {
  for (let length = lookahead + 1; length <= 16; length++) {
    const code = <i32>(bits >> u64(64 - length));
    if (code < load<i32>(table + length * 4, LIMITS)) {
      return (length << 8) | load<u8>(code + load<i32>(table + length * 4, OFFSETS));
    }
  }
  return 0;
}

/** `definition` is a valid one from a file: 16 counts, then the symbols. It must stay in memory. */
export function buildTable(table: usize, definition: usize, lookahead: i32): void {
  for (let index = 0; index < 1 << lookahead; index++) setTooLong(changetype<Entry>(table + index * ENTRY_BYTES), 0, 0);
  let symbols = definition + 16;
  for (let length = 1, code = 0; length <= 16; length++, code <<= 1) {
    const limit = code + <i32>load<u8>(definition + length - 1);
    store<i32>(table + length * 4, limit, LIMITS);
    store<i32>(table + length * 4, <i32>symbols - code, OFFSETS);
    for (; code < limit; code++, symbols++) {
      if (length <= lookahead) addCode(table, lookahead, code, length, load<u8>(symbols));
    }
  }
}

function setTooLong(entry: Entry, length: i32, symbol: i32): void {
  entry.advance = <u8>TOO_LONG;
  entry.firstBits = <u8>length;
  entry.firstAdvance = <u8>symbol;
}

function addCode(table: usize, lookahead: i32, code: i32, length: i32, symbol: i32): void {
  const spare = lookahead - length;
  const size = symbol & 15;
  const advance = advanceOf(symbol);
  for (let index = code << spare; index < (code + 1) << spare; index++) {
    const entry = changetype<Entry>(table + index * ENTRY_BYTES);
    if (size > 0 && spare == 0) {
      setTooLong(entry, length, symbol);
      continue;
    }
    entry.bits = entry.firstBits = <u8>(length + size);
    entry.advance = <u8>advance;
    // The end of a block reads as one more zero, so that it needs no case of its own.
    entry.firstAdvance = <u8>(advance == END_OF_BLOCK ? 1 : advance);
    entry.firstValue = <u16>signedValue((<u64>index) << u64(64 - spare), size);
    store<u8>(SIGHTS + index, length + min(size, 1));
    setLastValue(entry, index, lookahead, entry.firstValue);
  }
}

/** For an AC table that was just built: adds a second symbol to each entry that has the bits for one. */
export function pairEntries(table: usize): void {
  for (let index = 0; index < ENTRIES; index++) {
    const entry = changetype<Entry>(table + index * ENTRY_BYTES);
    if (entry.advance >= <u8>END_OF_BLOCK) continue;
    const rest = (index << i32(entry.bits)) & (ENTRIES - 1);
    const next = changetype<Entry>(table + rest * ENTRY_BYTES);
    if (next.advance == <u8>TOO_LONG || entry.bits + load<u8>(SIGHTS + rest) > <u8>LOOKAHEAD) continue;
    const endsBlock = next.advance == <u8>END_OF_BLOCK && next.bits == next.firstBits;
    entry.bits += next.firstBits;
    entry.advance = endsBlock ? <u8>END_OF_BLOCK : entry.advance + next.firstAdvance;
    setLastValue(entry, index, LOOKAHEAD, next.firstValue);
  }
}
