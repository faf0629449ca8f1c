import { brokenImage } from '../image-errors.js';

const [NONE, SUB, UP, AVERAGE, PAETH] = [0, 1, 2, 3, 4];
/** Bytes that are looked at together, as two 32-bit words. */
const BLOCK = 8;

/**
 * Undoes the filters of rows that each start with their filter's number. It works in place, and gives the rows without
 * those numbers. `step` is the bytes of a pixel, and at least 1.
 */
export function unfilter(bytes: Uint8Array, rows: number, rowBytes: number, step: number): Uint8Array {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let row = 0; row < rows; row++) {
    const from = row * (rowBytes + 1);
    const start = row * rowBytes;
    const filter = bytes[from];
    if (filter > PAETH) throw brokenImage('png', `a row has the filter ${filter}`);
    bytes.copyWithin(start, from + 1, from + 1 + rowBytes);
    if (filter === NONE || (filter === UP && row === 0)) continue;
    if (filter === AVERAGE) addAverage(bytes, start, rowBytes, step);
    else if (filter === SUB || row === 0) addLeft(bytes, start, rowBytes, step);
    else if (filter === UP) addAbove(bytes, words, start, rowBytes);
    else addPaeth(bytes, words, start, rowBytes, step);
  }
  return bytes.subarray(0, rows * rowBytes);
}

function addLeft(bytes: Uint8Array, start: number, rowBytes: number, step: number): void {
  const end = start + rowBytes;
  for (let first = start; first < start + step; first++) {
    for (let at = first, sum = 0; at < end; at += step) bytes[at] = sum = (sum + bytes[at]) & 255;
  }
}

function addAverage(bytes: Uint8Array, start: number, rowBytes: number, step: number): void {
  for (let at = start; at < start + rowBytes; at++) {
    bytes[at] += ((at - start < step ? 0 : bytes[at - step]) + (start === 0 ? 0 : bytes[at - rowBytes])) >> 1;
  }
}

/** The end of the whole blocks of zeros from `at` on. In a map of labels they are most of a filtered row. */
function skipZeros(words: DataView, at: number, end: number): number {
  while (at + BLOCK <= end && (words.getInt32(at, true) | words.getInt32(at + 4, true)) === 0) at += BLOCK;
  return at;
}

function addAbove(bytes: Uint8Array, words: DataView, start: number, rowBytes: number): void {
  const end = start + rowBytes;
  for (let at = start; at < end;) {
    const next = skipZeros(words, at, end);
    if (next > at) bytes.copyWithin(at, at - rowBytes, next - rowBytes);
    const stop = Math.min(next + BLOCK, end);
    for (at = next; at < stop; at++) bytes[at] += bytes[at - rowBytes];
  }
}

function addPaeth(bytes: Uint8Array, words: DataView, start: number, rowBytes: number, step: number): void {
  const end = start + rowBytes;
  // How many bytes before `at` equal those above them. After a whole pixel of them, the prediction is the byte above.
  let alike = step;
  for (let at = start; at < end;) {
    const next = alike >= step ? skipZeros(words, at, end) : at;
    if (next > at) bytes.copyWithin(at, at - rowBytes, next - rowBytes);
    const stop = Math.min(next + BLOCK, end);
    for (at = next; at < stop; at++) {
      const above = bytes[at - rowBytes];
      bytes[at] += at - start < step ? above : paeth(bytes[at - step], above, bytes[at - rowBytes - step]);
      alike = bytes[at] === above ? alike + 1 : 0;
    }
  }
}

function paeth(left: number, above: number, corner: number): number {
  const toLeft = Math.abs(above - corner);
  const toAbove = Math.abs(left - corner);
  const toCorner = Math.abs(left + above - 2 * corner);
  return toLeft <= toAbove && toLeft <= toCorner ? left : toAbove <= toCorner ? above : corner;
}
