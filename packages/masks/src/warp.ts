import { describeSize, expectSize, maskError } from './checks.js';
import { findSides, splitColumns } from './columns.js';
import { crossings } from './crossings.js';
import { firstPixelFrom, writer } from './run-writer.js';
import type { Matrix, Runs, Size } from './types.js';

/** In source pixels. A centre that lands on the border of two pixels takes the later one, whatever the rounding. */
const TIE = 1e-7;

/** Moves a mask onto a canvas of `size`. Each output pixel takes the source pixel under its centre. */
export function warpRuns(runs: Runs, matrix: Matrix, size: Size): Runs {
  expectSize(size);
  const determinant = matrix[0] * matrix[4] - matrix[1] * matrix[3];
  if (determinant === 0 || !Number.isFinite(determinant + matrix[2] + matrix[5])) {
    const expected = 'six finite numbers that can be inverted';
    const message = `A matrix must be ${expected}, but this one is [${matrix.join(', ')}].`;
    throw maskError('BAD_MATRIX', message, { expected, actual: matrix });
  }
  if (matrix[1] !== 0 || matrix[3] !== 0) return warpOutline(runs, matrix, size);
  const unmoved = matrix[0] === 1 && matrix[4] === 1 && matrix[2] === 0 && matrix[5] === 0;
  if (unmoved && size.width === runs.width && size.height === runs.height) return runs;
  return warpColumns(runs, matrix, size);
}

/** Extends the canvas to the right and the bottom with background. */
export function padRuns(runs: Runs, size: Size): Runs {
  if (size.width < runs.width || size.height < runs.height) {
    const expected = `at least ${describeSize(runs)}`;
    const actual = describeSize(size);
    throw maskError('SIZE_MISMATCH', `A padded mask must be ${expected}, not ${actual}.`, { expected, actual });
  }
  return warpRuns(runs, [1, 0, 0, 0, 1, 0], size);
}

/** Without rotation or shear, each output column is one source column with its rows moved. */
function warpColumns(runs: Runs, matrix: Matrix, size: Size): Runs {
  const { 0: scaleX, 2: shiftX, 4: scaleY, 5: shiftY } = matrix;
  const { width, height } = size;
  const { left, count, starts, rows } = splitColumns(runs);
  const oneEnd = firstPixelFrom(scaleX * (left - TIE) + shiftX, width);
  const otherEnd = firstPixelFrom(scaleX * (left + count - TIE) + shiftX, width);
  const right = Math.max(oneEnd, otherEnd);
  writer.begin();
  for (let x = Math.min(oneEnd, otherEnd); x < right; x++) {
    const column = Math.floor((x + 0.5 - shiftX) / scaleX + TIE) - left;
    if (column < 0 || column >= count) continue;
    const start = starts[column];
    const end = starts[column + 1];
    for (let index = start; index < end; index++) {
      const row = rows[scaleY > 0 ? index : start + end - 1 - index];
      writer.change(x * height + firstPixelFrom(scaleY * (row - TIE) + shiftY, height));
    }
  }
  return writer.finish(size);
}

/** Moves the staircase outline of the mask, and fills it at pixel centres. */
function warpOutline(runs: Runs, matrix: Matrix, size: Size): Runs {
  const columns = splitColumns(runs);
  const { left, count, starts, rows } = columns;
  crossings.begin();
  for (let column = 0; column < count; column++) {
    const x = left + column;
    for (let index = starts[column]; index < starts[column + 1]; index++) {
      crossSegment(x, rows[index], x + 1, rows[index], matrix, size);
    }
  }
  const { values, length } = findSides(columns);
  for (let index = 0; index < length; index += 3) {
    crossSegment(values[index], values[index + 1], values[index], values[index + 2], matrix, size);
  }
  return crossings.finish(size);
}

function crossSegment(x1: number, y1: number, x2: number, y2: number, m: Matrix, { width, height }: Size): void {
  // Both ends use one formula, so that segments which share a corner agree on it and the outline stays closed.
  const fromX = m[0] * (x1 - TIE) + m[1] * (y1 - TIE) + m[2];
  const toX = m[0] * (x2 - TIE) + m[1] * (y2 - TIE) + m[2];
  const first = firstPixelFrom(Math.min(fromX, toX), width);
  const end = firstPixelFrom(Math.max(fromX, toX), width);
  if (first === end) return;
  const fromY = m[3] * (x1 - TIE) + m[4] * (y1 - TIE) + m[5];
  const slope = (m[3] * (x2 - x1) + m[4] * (y2 - y1)) / (toX - fromX);
  for (let column = first; column < end; column++) {
    crossings.add(column, firstPixelFrom(fromY + slope * (column + 0.5 - fromX), height));
  }
}
