import { endPosition, peek, peekPast, peekRound, positionOf, unstuff } from './bit-stream';
import { BLOCK, setCoefficient } from './block';
import { Component } from './component';
import { advanceOf, DC_LOOKAHEAD, END_OF_BLOCK, Entry, entryAt, findLongCode, lastValue } from './huffman-table';
import { LOOKAHEAD, signedValue, TOO_LONG } from './huffman-table';
import { leapAt } from './leaps';

export const DAMAGED = -1;
const LAST_STEP = 63;

let cursor: u32 = 0;

/** Starts on the data at an address, with `top` as the end of a buffer to copy it to. Returns the marker after it. */
export function startInterval(from: usize, top: usize): usize {
  cursor = positionOf(top);
  return unstuff(from, top);
}

/** Whether more bits were read than the interval has. */
export function ranPastEnd(): bool {
  return cursor < endPosition;
}

/** The length times 256 plus the symbol for an entry that is TOO_LONG, or 0. */
function longCode(table: usize, entry: Entry, bits: u64, lookahead: i32): i32 {
  return entry.firstBits ? ((<i32>entry.firstBits) << 8) | entry.firstAdvance : findLongCode(table, bits, lookahead);
}

/** Moves the low 16 bits of the predictor on to the next block's DC value. Returns the bits used, or DAMAGED. */
function readDc(component: Component, position: u32): i32 {
  const dc = entryAt(component.dcTable, peek(position), DC_LOOKAHEAD);
  if (dc.advance == <u8>TOO_LONG) return readLongDc(component, dc, position);
  component.predictor += lastValue(dc, peekRound(position, dc.bits));
  return dc.bits;
}

function readLongDc(component: Component, dc: Entry, position: u32): i32 {
  const code = longCode(component.dcTable, dc, peek(position), DC_LOOKAHEAD);
  if (code == 0) return DAMAGED;
  component.predictor += signedValue(peekPast(position, code >> 8), code & 15);
  return (code >> 8) + (code & 15);
}

/** Passes over one block. False where `readBlock` would find it damaged. */
export function skipBlock(component: Component): bool {
  let position = cursor;
  let used = inline.always(readDc(component, position));
  if (used == DAMAGED) return false;

  const table = component.acTable;
  let step = 0;
  do {
    let leap = leapAt(table, peekPast(position, used));
    position -= used;
    let advance = <i32>leap.advance;
    used = leap.bits;
    while (step + advance < LAST_STEP) {
      leap = leapAt(table, peekPast(position, used));
      step += advance;
      position -= used;
      advance = leap.advance;
      used = leap.bits;
    }
    if (advance >= END_OF_BLOCK && step + advance - END_OF_BLOCK < LAST_STEP) break;

    // Near the end of a full block, a leap may reach into the next one.
    advance = leap.firstAdvance;
    used = leap.firstBits;
    if (used == 0) {
      const code = findLongCode(table, peek(position));
      if (code == 0) return false;
      advance = advanceOf(code & 255);
      used = (code >> 8) + (code & 15);
      if (advance == END_OF_BLOCK) break;
    }
    step += advance;
  } while (step < LAST_STEP);
  cursor = position - used;
  return step <= LAST_STEP;
}

/** Reads one block's coefficients into BLOCK. Returns how far along the zigzag they may reach, or DAMAGED. */
export function readBlock(component: Component): i32 {
  let position = cursor;
  let used = inline.always(readDc(component, position));
  if (used == DAMAGED) return DAMAGED;
  store<i16>(BLOCK, component.predictor);

  const table = component.acTable;
  let step = 0;
  while (true) {
    let entry = entryAt(table, peekPast(position, used));
    position -= used;
    // The common case.
    for (let last = step + <i32>entry.advance; last < LAST_STEP; last += entry.advance) {
      const bits = entry.bits;
      const turned = peekRound(position, bits);
      position -= bits;
      setCoefficient(step + entry.firstAdvance, entry.firstValue);
      setCoefficient(last, lastValue(entry, turned));
      step = last;
      entry = entryAt(table, turned);
    }

    const advance = <i32>entry.advance;
    used = entry.bits;
    if (advance == TOO_LONG) {
      const code = longCode(table, entry, peek(position), LOOKAHEAD);
      if (code == 0) return DAMAGED;
      used = (code >> 8) + (code & 15);
      if (advanceOf(code & 255) == END_OF_BLOCK) break;
      step += ((code >> 4) & 15) + 1;
      if (step > LAST_STEP) return DAMAGED;
      setCoefficient(step, signedValue(peekPast(position, code >> 8), code & 15));
      if (step == LAST_STEP) break;
      continue;
    }
    step += entry.firstAdvance;
    if (advance == END_OF_BLOCK && step < LAST_STEP) {
      setCoefficient(step, entry.firstValue);
      break;
    }
    // A block that is full has no end symbol, so what looks like a second symbol may be the next block's.
    if (step > LAST_STEP) return DAMAGED;
    const isAlone = used == <i32>entry.firstBits;
    setCoefficient(step, select<i32>(lastValue(entry, peekRound(position, used)), entry.firstValue, isAlone));
    used = entry.firstBits;
    if (step == LAST_STEP) break;
  }
  cursor = position - used;
  return step;
}
