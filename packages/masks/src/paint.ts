import { describeSize, maskError } from './checks.js';
import { findSides, splitColumns } from './columns.js';
import { Scratch } from './scratch.js';
import type { Runs } from './types.js';

/** Eight bytes of 1. On shared memory `fill` goes byte by byte, and elsewhere its call costs more than most spans. */
const ONES = new DataView(new Uint8Array(8).fill(1).buffer).getFloat64(0);

const openScratch = new Scratch();

/** Writes 1 on the foreground of zeroed, row-major memory, and touches nothing else. */
export function paintBytes(runs: Runs, out: Uint8Array, rowStride: number): void {
  expectRoom(runs, out, rowStride, runs.width);
  paintRows(runs, out, rowStride, 'bytes');
}

/** As `paintBytes`, with eight pixels in a byte, lowest bit first. */
export function paintBits(runs: Runs, out: Uint8Array, rowBytes: number): void {
  expectRoom(runs, out, rowBytes, Math.ceil(runs.width / 8));
  paintRows(runs, out, rowBytes, 'bits');
}

/** Writes `value` on the foreground of a row-major map, and touches nothing else. */
export function paintValues(runs: Runs, out: Int32Array, rowStride: number, value: number): void {
  paintWords(runs, out, rowStride, value);
}

/** As `paintValues`, on memory of any type and alignment. The word's lowest byte comes first. */
export function paintWords(runs: Runs, out: ArrayBufferView, rowStride: number, value: number): void {
  const bytes = new Uint8Array(out.buffer, out.byteOffset, out.byteLength);
  expectRoom(runs, bytes, 4 * rowStride, 4 * runs.width);
  paintRows(runs, bytes, 4 * rowStride, value);
}

/** Along a row, the upright sides of the outline open and close spans in turn. */
function paintRows(runs: Runs, out: Uint8Array, stride: number, ink: 'bytes' | 'bits' | number): void {
  const { values, length } = findSides(splitColumns(runs));
  // One more than the x at which each row's span opened. Every span closes, so this is all zeros between calls.
  const opened = openScratch.reserve(runs.height);
  const view = new DataView(out.buffer, out.byteOffset, out.length);
  for (let index = 0; index < length; index += 3) {
    const x = values[index];
    const bottom = values[index + 2];
    for (let row = values[index + 1]; row < bottom; row++) {
      const start = opened[row] - 1;
      opened[row] = start < 0 ? x + 1 : 0;
      if (start < 0) continue;
      if (typeof ink === 'number') setValues(view, row * stride + 4 * start, row * stride + 4 * x, ink);
      else if (ink === 'bits') setBits(out, view, row * stride, start, x);
      else setOnes(view, row * stride + start, row * stride + x);
    }
  }
}

function setValues(view: DataView, start: number, end: number, value: number): void {
  for (let index = start; index < end; index += 4) view.setInt32(index, value, true);
}

function setOnes(view: DataView, start: number, end: number): void {
  if (end - start < 8) {
    for (let index = start; index < end; index++) view.setUint8(index, 1);
    return;
  }
  for (let index = start; index < end - 8; index += 8) view.setFloat64(index, ONES, true);
  view.setFloat64(end - 8, ONES, true);
}

function setBits(out: Uint8Array, view: DataView, rowStart: number, start: number, end: number): void {
  const first = rowStart + (start >> 3);
  const last = rowStart + ((end - 1) >> 3);
  const head = 0xff << (start & 7);
  const tail = 0xff >> (7 - ((end - 1) & 7));
  if (first === last) {
    out[first] |= head & tail;
    return;
  }
  out[first] |= head;
  let index = first + 1;
  for (; index + 4 <= last; index += 4) view.setInt32(index, -1);
  for (; index < last; index++) out[index] = 0xff;
  out[last] |= tail;
}

function expectRoom(runs: Runs, out: Uint8Array, stride: number, rowLength: number): void {
  if (Number.isInteger(stride) && stride >= rowLength && out.length >= (runs.height - 1) * stride + rowLength) return;
  const expected = `${runs.height} rows of at least ${rowLength} bytes`;
  const actual = `${out.length} bytes in rows of ${stride}`;
  throw maskError('SIZE_MISMATCH', `A mask ${describeSize(runs)} needs ${expected}, not ${actual}.`, {
    expected,
    actual,
  });
}
