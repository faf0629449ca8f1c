import { endPosition, peek, peekPast, positionOf, unstuff } from './bit-stream';
import { BLOCK, offsetOfStep, setCoefficient } from './block';
import { Component } from './component';
import { advanceOf, END_OF_BLOCK, Entry, entryAt, findLongCode, signedValue, TOO_LONG } from './huffman-table';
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
function longCode(table: usize, entry: Entry, bits: u64): i32 {
  return entry.firstBits ? ((<i32>entry.firstBits) << 8) | entry.firstAdvance : findLongCode(table, bits);
}

/** Moves the component's predictor to the next block's DC value. Returns the number of bits used, or DAMAGED. */
function readDc(component: Component, bits: u64): i32 {
  const dc = entryAt(component.dcTable, bits);
  let used = <i32>dc.bits;
  let difference = <i32>dc.firstValue;
  if (dc.advance == <u8>TOO_LONG) {
    const code = longCode(component.dcTable, dc, bits);
    if (code == 0) return DAMAGED;
    difference = signedValue(bits << u64(code >> 8), code & 15);
    used = (code >> 8) + (code & 15);
  }
  component.predictor += difference;
  return used;
}

/** Passes over one block. False where `readBlock` would find it damaged. */
export function skipBlock(component: Component): bool {
  let position = cursor;
  let used = inline.always(readDc(component, peek(position)));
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
  let bits = peek(position);
  let used = inline.always(readDc(component, bits));
  if (used == DAMAGED) return DAMAGED;
  store<i16>(BLOCK, component.predictor);
  bits <<= <u64>used;
  position -= used;

  const table = component.acTable;
  let step = 0;
  while (true) {
    let entry = entryAt(table, bits);
    let advance = <i32>entry.advance;
    used = entry.bits;
    // The common case. The next entry is fetched first, since everything waits for it.
    while (step + advance < LAST_STEP) {
      const next = entryAt(table, peekPast(position, used));
      const first = offsetOfStep(step + entry.firstAdvance);
      const firstValue = entry.firstValue;
      step += advance;
      const last = offsetOfStep(step);
      const lastValue = entry.lastValue;
      position -= used;
      entry = next;
      advance = entry.advance;
      used = entry.bits;
      store<i16>(first, firstValue, BLOCK);
      store<i16>(last, lastValue, BLOCK);
    }

    if (advance == TOO_LONG) {
      const code = inline.always(longCode(table, entry, peek(position)));
      if (code == 0) return DAMAGED;
      used = (code >> 8) + (code & 15);
      if (advanceOf(code & 255) == END_OF_BLOCK) break;
      step += ((code >> 4) & 15) + 1;
      if (step > LAST_STEP) return DAMAGED;
      setCoefficient(step, signedValue(peekPast(position, code >> 8), code & 15));
      if (step == LAST_STEP) break;
    } else {
      // A block that is full has no end symbol, so what looks like a second symbol may be the next block's.
      step += entry.firstAdvance;
      if (step > LAST_STEP) return DAMAGED;
      if (step == LAST_STEP || advance != END_OF_BLOCK) used = entry.firstBits;
      setCoefficient(step, entry.firstValue);
      if (step == LAST_STEP || advance == END_OF_BLOCK) break;
    }
    position -= used;
    bits = peek(position);
  }
  cursor = position - used;
  return step;
}
