import { MAX_PIXELS, maskError } from './checks.js';
import { Scratch } from './scratch.js';

// Each character is 48 plus six bits: five of a signed number, lowest first, and one that says more follow.
// From the fourth run on, the number is the difference from the run two places back.
const FIRST_CHARACTER = 48;
const DIGIT = 0x1f;
const SIGN = 0x10;
const MORE = 0x20;
const MAX_DIGITS = 7;

const scratch = new Scratch();
const ascii = new TextDecoder();

/** Reads the `counts` string of a compressed COCO RLE. `createRuns` checks that the numbers make a mask. */
export function decodeCounts(text: string): Int32Array {
  const counts = scratch.reserve(text.length);
  let length = 0;
  for (let index = 0; index < text.length;) {
    let bits = text.charCodeAt(index) - FIRST_CHARACTER;
    let value: number;
    if (bits >>> 0 < MORE) {
      value = (bits << 27) >> 27;
      index++;
    } else {
      value = 0;
      let digits = 0;
      let weight = 1;
      do {
        if (index === text.length) throw maskError('BAD_RLE', 'The RLE string is cut off in the middle of a run.');
        bits = text.charCodeAt(index) - FIRST_CHARACTER;
        if (bits >>> 0 > (MORE | DIGIT)) throw badCharacter(text, index);
        if (++digits > MAX_DIGITS) throw runTooLong(length);
        value += (bits & DIGIT) * weight;
        weight *= 32;
        index++;
      } while (bits & MORE);
      if (bits & SIGN) value -= weight;
    }
    if (length > 2) value += counts[length - 2];
    if (value !== (value | 0)) throw runTooLong(length);
    counts[length++] = value;
  }
  return counts.slice(0, length);
}

/** Writes the `counts` string of a compressed COCO RLE, the same as pycocotools does. */
export function encodeCounts(counts: ArrayLike<number>): string {
  const bytes = new Uint8Array(scratch.reserve(2 * counts.length).buffer);
  let length = 0;
  for (let index = 0; index < counts.length; index++) {
    const count = counts[index];
    if (count !== (count | 0) || count < 0) throw badRun(index, count);
    let value = index > 2 ? count - counts[index - 2] : count;
    for (; value < -SIGN || value >= SIGN; value >>= 5) bytes[length++] = FIRST_CHARACTER + ((value & DIGIT) | MORE);
    bytes[length++] = FIRST_CHARACTER + (value & DIGIT);
  }
  return ascii.decode(bytes.subarray(0, length));
}

function badCharacter(text: string, index: number): Error {
  const expected = 'characters from "0" to "o"';
  const actual = text[index];
  const message = `An RLE string holds only ${expected}, but this one has ${JSON.stringify(actual)} at ${index}.`;
  return maskError('BAD_RLE', message, { expected, actual });
}

function runTooLong(index: number): Error {
  return maskError('BAD_RLE', `Run ${index} of the RLE string is past the limit of ${MAX_PIXELS} pixels.`);
}

function badRun(index: number, actual: number): Error {
  const expected = `a whole number from 0 to ${MAX_PIXELS}`;
  return maskError('BAD_RLE', `Run ${index} must be ${expected}, but is ${actual}.`, { expected, actual });
}
