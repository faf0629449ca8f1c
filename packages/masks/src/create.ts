import { describeSize, expectSize, maskError } from './checks.js';
import { firstPixelFrom, writer } from './run-writer.js';
import type { Box, Runs, Size } from './types.js';

/** Checks and copies COCO run lengths. Runs that stop short are padded with background, and empty runs are removed. */
export function createRuns(counts: ArrayLike<number>, size: Size): Runs {
  expectSize(size);
  const total = size.width * size.height;
  if (counts instanceof Int32Array && isCanonical(counts, total)) {
    return { width: size.width, height: size.height, counts: new Int32Array(counts) };
  }
  let position = 0;
  writer.begin();
  for (let index = 0; index < counts.length; index++) {
    const count = counts[index];
    if (!Number.isInteger(count) || count < 0 || count > total - position) throw badRuns(counts, index, size);
    position += count;
    writer.change(position);
  }
  // The last run was background, and so is the rest.
  if (counts.length % 2 === 1) writer.change(position);
  return writer.finish(size);
}

/** As nearly all stored runs are. */
function isCanonical(counts: Int32Array, total: number): boolean {
  let left = total - counts[0];
  for (let index = 1; index < counts.length && left >= 0; index++) left = counts[index] > 0 ? left - counts[index] : -1;
  return left === 0 && counts[0] >= 0;
}

function badRuns(counts: ArrayLike<number>, index: number, size: Size): Error {
  const expected = size.width * size.height;
  const actual = Array.from(counts).reduce((sum, count) => (typeof count === 'number' ? sum + count : sum), 0);
  const totals = `The runs sum to ${actual} pixels, and a mask ${describeSize(size)} has ${expected}.`;
  const count = counts[index];
  if (Number.isInteger(count) && count >= 0) return maskError('BAD_RLE', totals, { expected, actual });
  const shown = typeof count === 'number' ? count : `of type ${count === null ? 'null' : typeof count}`;
  const message = `Run ${index} is ${shown}, but must be a whole number, 0 or more. ${totals}`;
  return maskError('BAD_RLE', message, { expected, actual });
}

/** The pixels whose centre is in `[x1, x2)` by `[y1, y2)`. */
export function fillBox(box: Box, size: Size): Runs {
  expectSize(size);
  if (Number.isNaN(box[0]) || Number.isNaN(box[1]) || Number.isNaN(box[2]) || Number.isNaN(box[3])) {
    throw maskError('BAD_BOX', `A box needs four numbers, but this one is [${box.join(', ')}].`, { actual: box });
  }
  const { width, height } = size;
  const top = firstPixelFrom(box[1], height);
  const bottom = firstPixelFrom(box[3], height);
  const right = top < bottom ? firstPixelFrom(box[2], width) : 0;
  writer.begin();
  for (let column = firstPixelFrom(box[0], width); column < right; column++) {
    writer.change(column * height + top);
    writer.change(column * height + bottom);
  }
  return writer.finish(size);
}
