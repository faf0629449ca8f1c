import { expectSize } from './checks.js';
import type { Box, Size } from './types.js';

/** From a point of the output to the point of the source that it shows, or to NaN if it shows none. */
export type PointMap = (x: number, y: number) => readonly [x: number, y: number];

/** A smooth map, known at every `step`-th pixel centre of the output, and bilinear between those nodes. */
export interface Mesh extends Size {
  /** 1, 2, 4 or 8. */
  readonly step: number;
  /** Cells across and down. There is one more node each way. */
  readonly columns: number;
  readonly rows: number;
  /** Each node's x and y in the source, column by column. */
  readonly nodes: Float32Array;
  /** For each column of cells, the box of the source that holds all that it shows. */
  readonly strips: readonly Box[];
}

const COARSEST_STEP = 8;

/** In source pixels. */
const TOLERANCE = 0.05;

/** Enough for a node at each pixel of 4,096 squared. */
const MOST_CELLS = 2 ** 24;

/** Stands for no point. It is finite, so that it spoils no neighbour that gives it a weight of 0. */
const NOWHERE = -1e9;

/** Samples a map onto `size`, as coarsely as keeps it within a 20th of a pixel wherever it shows the source. */
export function createMesh(map: PointMap, size: Size, source: Size): Mesh {
  expectSize(size);
  for (let step = COARSEST_STEP; ; step /= 2) {
    const mesh = sampleMap(map, size, step);
    if (step === 1 || 4 * mesh.columns * mesh.rows > MOST_CELLS || isFaithful(mesh, map, source)) return mesh;
  }
}

function sampleMap(map: PointMap, { width, height }: Size, step: number): Mesh {
  const [columns, rows] = [Math.ceil(width / step), Math.ceil(height / step)];
  const nodes = new Float32Array(2 * (columns + 1) * (rows + 1));
  for (let column = 0, at = 0; column <= columns; column++) {
    for (let row = 0; row <= rows; row++, at += 2) {
      const point = map(column * step + 0.5, row * step + 0.5);
      const exists = Math.abs(point[0]) + Math.abs(point[1]) < -NOWHERE;
      nodes[at] = exists ? point[0] : NOWHERE;
      nodes[at + 1] = exists ? point[1] : NOWHERE;
    }
  }
  const length = 2 * (rows + 1);
  const strips = Array.from({ length: columns }, (_, column) => extentOf(nodes, column * length, 2 * length));
  return { width, height, step, columns, rows, nodes, strips };
}

function extentOf(nodes: Float32Array, start: number, length: number): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = start; at < start + length; at += 2) {
    if (nodes[at] < left) left = nodes[at];
    if (nodes[at] > right) right = nodes[at];
    if (nodes[at + 1] < top) top = nodes[at + 1];
    if (nodes[at + 1] > bottom) bottom = nodes[at + 1];
  }
  return [left, top, right, bottom];
}

/** Tries one pixel of each cell. It is off the middle, so that a ripple as long as a cell shows too. */
function isFaithful({ step, columns, rows, nodes }: Mesh, map: PointMap, { width, height }: Size): boolean {
  const [right, down] = [Math.ceil((3 * step) / 8), Math.floor((5 * step) / 8)];
  const [u, v] = [right / step, down / step];
  const next = 2 * (rows + 1);
  const between = (at: number): number =>
    (1 - u) * ((1 - v) * nodes[at] + v * nodes[at + 2]) + u * ((1 - v) * nodes[at + next] + v * nodes[at + next + 2]);
  const shows = (x: number, y: number): boolean => x >= 0 && x <= width && y >= 0 && y <= height;
  for (let column = 0; column < columns; column++) {
    for (let row = 0, at = column * next; row < rows; row++, at += 2) {
      const point = map(column * step + right + 0.5, row * step + down + 0.5);
      const x = between(at);
      const y = between(at + 1);
      if (Math.abs(x - point[0]) <= TOLERANCE && Math.abs(y - point[1]) <= TOLERANCE) continue;
      if (shows(x, y) || shows(point[0], point[1])) return false;
      if ([at, at + 2, at + next, at + next + 2].some((node) => shows(nodes[node], nodes[node + 1]))) return false;
    }
  }
  return true;
}
