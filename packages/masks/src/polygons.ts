import { expectPairs, expectSize, maskError } from './checks.js';
import { union } from './combine.js';
import { crossings } from './crossings.js';
import type { Contour, Matrix, Polygon, Runs, Size } from './types.js';

// pycocotools snaps vertices to a grid five times finer than the pixels, draws each edge on it point by point, and
// notes the row wherever the line steps between fine columns 5c + 2 and 5c + 3, the middle of pixel column c.
// Here only those steps are computed, in the same floating-point order, so the masks are equal.
const FINE = 5;

/** Past this, a double no longer holds a point of the fine grid exactly. */
const MAX_COORDINATE = 1e14;
const MAX_CROSSINGS = 2 ** 24;
const IDENTITY: Matrix = [1, 0, 0, 0, 1, 0];

/** Moves the vertices by `matrix`, fills each part exactly as pycocotools does, and unites the parts. */
export function fillPolygons(parts: readonly Polygon[], size: Size, matrix: Matrix = IDENTITY): Runs {
  expectSize(size);
  // Halving keeps a mask of thousands of parts from being merged thousands of times.
  if (parts.length > 1) {
    const half = parts.length >> 1;
    return union(fillPolygons(parts.slice(0, half), size, matrix), fillPolygons(parts.slice(half), size, matrix));
  }
  crossings.begin();
  if (parts.length === 1) crossOutline(parts[0], size, matrix);
  return crossings.finish(size);
}

/** The pixels that an odd number of the loops cover, so a loop inside another is a hole. Edges are as in `fillPolygons`. */
export function fillEvenOdd(shapes: readonly (Polygon | Contour)[], size: Size, matrix: Matrix = IDENTITY): Runs {
  expectSize(size);
  crossings.begin();
  for (const shape of shapes) {
    const loops = typeof shape === 'object' && 'outer' in shape ? [shape.outer, ...shape.holes] : [shape];
    for (const loop of loops) crossOutline(loop, size, matrix);
  }
  return crossings.finish(size);
}

function crossOutline(polygon: Polygon, { width, height }: Size, matrix: Matrix): void {
  expectPairs(polygon);
  const { length } = polygon;
  if (length === 0) return;
  let fromX = 0;
  let fromY = 0;
  for (let index = 0; index <= length; index += 2) {
    const vertex = index === length ? 0 : index;
    const x = toFineGrid(matrix[0] * polygon[vertex] + matrix[1] * polygon[vertex + 1] + matrix[2]);
    const y = toFineGrid(matrix[3] * polygon[vertex] + matrix[4] * polygon[vertex + 1] + matrix[5]);
    if (index > 0) crossEdge(fromX, fromY, x, y, width, height);
    if (crossings.count > MAX_CROSSINGS) {
      const message = `A polygon may cross pixel columns at most ${MAX_CROSSINGS} times. Store this mask as RLE.`;
      throw maskError('BAD_POLYGON', message, { expected: MAX_CROSSINGS, actual: crossings.count });
    }
    fromX = x;
    fromY = y;
  }
}

function toFineGrid(coordinate: number): number {
  if (Math.abs(coordinate) <= MAX_COORDINATE) return Math.trunc(FINE * coordinate + 0.5);
  const expected = `a number within ${MAX_COORDINATE.toExponential()} of 0`;
  const message = `A polygon's coordinate must be ${expected}, but is ${coordinate}.`;
  throw maskError('BAD_POLYGON', message, { expected, actual: coordinate });
}

function crossEdge(x1: number, y1: number, x2: number, y2: number, width: number, height: number): void {
  const left = Math.max(0, Math.ceil((Math.min(x1, x2) - 2) / FINE));
  const right = Math.min(width - 1, Math.floor((Math.max(x1, x2) - 3) / FINE));
  if (left > right) return;
  const first = left | 0;
  const last = right | 0;

  if (Math.abs(x2 - x1) >= Math.abs(y2 - y1)) {
    // A shallow edge is drawn from its left end. The upper point of each step gives the row.
    const startX = x1 < x2 ? x1 : x2;
    const startY = x1 < x2 ? y1 : y2;
    const slope = (y2 - y1) / (x2 - x1);
    const offset = (slope < 0 ? 3 : 2) - startX;
    for (let column = first; column <= last; column++) {
      crossings.add(column, toRow(startY + slope * (FINE * column + offset) + 0.5, height));
    }
    return;
  }

  // A steep edge is drawn from its top. Division finds the last point before the step, to within one for rounding.
  const startX = y1 < y2 ? x1 : x2;
  const startY = y1 < y2 ? y1 : y2;
  const slope = (x2 - x1) / (y2 - y1);
  const rightwards = slope > 0;
  for (let column = first; column <= last; column++) {
    const step = FINE * column + 3;
    let along = Math.floor((step - 0.5 - startX) / slope);
    if (startX + slope * along + 0.5 >= step === rightwards) along--;
    else if (startX + slope * (along + 1) + 0.5 >= step !== rightwards) along++;
    crossings.add(column, toRow(startY + along, height));
  }
}

function toRow(fineY: number, height: number): number {
  if (fineY <= 0) return 0;
  if (fineY >= FINE * height) return height;
  // Where it fits, as an integer, whose division is a multiplication.
  return fineY < 2 ** 30 ? ((((fineY | 0) + 2) | 0) / FINE) | 0 : ((Math.floor(fineY) + 2) / FINE) | 0;
}
