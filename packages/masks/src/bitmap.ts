import { describeSize, expectSize, maskError } from './checks.js';
import { crossings } from './crossings.js';
import { paintBytes } from './paint.js';
import type { Runs, Size } from './types.js';

/** Bytes that are compared at once, as two 32-bit words. */
const BLOCK = 8;

/** A row-major bitmap of 0 and 1. */
export function toBitmap(runs: Runs): Uint8Array {
  const bitmap = new Uint8Array(runs.width * runs.height);
  paintBytes(runs, bitmap, runs.width);
  return bitmap;
}

/** Runs from a row-major bitmap. Any value but 0 is foreground. */
export function fromBitmap(bitmap: ArrayLike<number>, size: Size): Runs {
  expectSize(size);
  const { width, height } = size;
  const total = width * height;
  if (bitmap.length !== total) {
    const message = `A bitmap ${describeSize(size)} has ${total} values, but this one has ${bitmap.length}.`;
    throw maskError('SIZE_MISMATCH', message, { expected: total, actual: bitmap.length });
  }
  const bytes = bitmap instanceof Uint8Array ? bitmap : toBytes(bitmap);
  crossings.begin();
  for (let x = 0; x < width; x++) {
    if (bytes[x] !== 0) crossings.add(x, 0);
    if (bytes[total - width + x] !== 0) crossings.add(x, height);
  }
  // Comparing each row with the one above reads memory in order, and most blocks are equal.
  const words = new DataView(bytes.buffer, bytes.byteOffset, total);
  const [first, last] = foregroundExtent(bytes);
  const end = Math.min(last + width, total);
  let index = Math.max(first, width);
  for (; index <= end - BLOCK; index += BLOCK) {
    const differs =
      (words.getInt32(index, true) ^ words.getInt32(index - width, true)) |
      (words.getInt32(index + 4, true) ^ words.getInt32(index + 4 - width, true));
    if (differs !== 0) addChanges(bytes, index, index + BLOCK, width);
  }
  addChanges(bytes, index, end, width);
  return crossings.finish(size);
}

/** A range of bytes outside which all are 0. Most rows of most masks are, and this reads them several times faster. */
function foregroundExtent(bytes: Uint8Array): [number, number] {
  const head = -bytes.byteOffset & 3;
  if (bytes.length < head) return [0, bytes.length];
  const words = new Int32Array(bytes.buffer, bytes.byteOffset + head, (bytes.length - head) >> 2);
  let first = 0;
  let end = words.length;
  while (first + 8 <= end && areZero(words, first)) first += 8;
  while (end - 8 >= first && areZero(words, end - 8)) end -= 8;
  const hasHead = bytes.subarray(0, head).some(Boolean);
  const hasTail = bytes.subarray(head + 4 * words.length).some(Boolean);
  return [hasHead ? 0 : head + 4 * first, hasTail ? bytes.length : head + 4 * end];
}

function areZero(words: Int32Array, at: number): boolean {
  const early = words[at] | words[at + 1] | words[at + 2] | words[at + 3];
  return (early | words[at + 4] | words[at + 5] | words[at + 6] | words[at + 7]) === 0;
}

function addChanges(bytes: Uint8Array, start: number, end: number, width: number): void {
  for (let index = start; index < end; index++) {
    if ((bytes[index] === 0) !== (bytes[index - width] === 0)) crossings.add(index % width, (index / width) | 0);
  }
}

function toBytes(bitmap: ArrayLike<number>): Uint8Array {
  const bytes = new Uint8Array(bitmap.length);
  for (let index = 0; index < bytes.length; index++) if (bitmap[index]) bytes[index] = 1;
  return bytes;
}
