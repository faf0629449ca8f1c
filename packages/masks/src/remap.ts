import { type Columns, splitColumns } from './columns.js';
import { runsBox } from './measure.js';
import type { Mesh } from './mesh.js';
import { writer } from './run-writer.js';
import { Scratch } from './scratch.js';
import type { Box, Runs } from './types.js';

// What a part of the source holds.
const BACKGROUND = 0;
const FOREGROUND = 1;
const BOTH = 2;

const cellScratch = new Scratch();

/**
 * Moves a mask by a mesh. Each output pixel takes the source pixel under its centre.
 * Only cells that the mask's outline passes through are looked at pixel by pixel.
 */
export function remapRuns(runs: Runs, mesh: Mesh): Runs {
  const box = runsBox(runs);
  writer.begin();
  if (!box) return writer.finish(mesh);
  const source = splitColumns(runs);
  const { step, rows, nodes, strips } = mesh;
  const cells = cellScratch.reserve(rows);
  const next = 2 * (rows + 1);
  strips.forEach((shown, strip) => {
    if (shown[2] < box[0] || shown[0] >= box[2] || shown[3] < box[1] || shown[1] >= box[3]) return;
    let [first, end] = [rows, 0];
    for (let row = 0, at = strip * next; row < rows; row++, at += 2) {
      cells[row] = cellContent(source, box, nodes, at, next);
      if (cells[row] === BACKGROUND) continue;
      first = Math.min(first, row);
      end = row + 1;
    }
    const right = Math.min((strip + 1) * step, mesh.width);
    for (let x = strip * step; x < right; x++) writeColumn(source, mesh, x, cells, first, end);
  });
  return writer.finish(mesh);
}

/** Rounds down what is above -1, and leaves the rest negative. It is much quicker than `Math.floor`. */
const pixelOf = (coordinate: number): number => ((coordinate + 1) | 0) - 1;

/** Of the source pixels that a cell shows. `at` is its first node, and `next` the way to the next column of them. */
function cellContent(source: Columns, box: Box, nodes: Float32Array, at: number, next: number): number {
  const y1 = pixelOf(nodes[at + 1]);
  const y2 = pixelOf(nodes[at + 3]);
  const y3 = pixelOf(nodes[at + next + 1]);
  const y4 = pixelOf(nodes[at + next + 3]);
  const top = Math.min(y1, y2, y3, y4);
  const bottom = Math.max(y1, y2, y3, y4);
  if (bottom < box[1] || top >= box[3]) return BACKGROUND;
  const x1 = pixelOf(nodes[at]);
  const x2 = pixelOf(nodes[at + 2]);
  const x3 = pixelOf(nodes[at + next]);
  const x4 = pixelOf(nodes[at + next + 2]);
  return contentOf(source, Math.min(x1, x2, x3, x4), top, Math.max(x1, x2, x3, x4), bottom);
}

/** Of the pixels from (x1, y1) to (x2, y2), both included. */
function contentOf({ left, count, starts, rows }: Columns, x1: number, y1: number, x2: number, y2: number): number {
  if (x2 < left || x1 >= left + count) return BACKGROUND;
  let content = x1 < left || x2 >= left + count ? BACKGROUND : -1;
  const last = Math.min(x2 - left, count - 1);
  for (let column = Math.max(x1 - left, 0); column <= last; column++) {
    const end = starts[column + 1];
    const index = firstPast(rows, starts[column], end, y1);
    if ((index < end && rows[index] <= y2) || content === 1 - (index & 1)) return BOTH;
    content = index & 1;
  }
  return content;
}

/** The first change of a column below row `y`. Changes come in pairs, so its index is odd if `y` is foreground. */
function firstPast(rows: Int32Array, low: number, high: number, y: number): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (rows[middle] <= y) low = middle + 1;
    else high = middle;
  }
  return low;
}

function writeColumn(source: Columns, mesh: Mesh, x: number, cells: Int32Array, first: number, end: number): void {
  const { left, count, starts, rows } = source;
  const { step, nodes, height } = mesh;
  const next = 2 * (mesh.rows + 1);
  const across = (x % step) / step;
  let value = BACKGROUND;
  for (let row = first, at = ((x / step) | 0) * next + 2 * first; row < end; row++, at += 2) {
    if (cells[row] !== BOTH) {
      if (cells[row] !== value) writer.change(x * height + row * step);
      value = cells[row];
      continue;
    }
    const fromX = nodes[at] + across * (nodes[at + next] - nodes[at]);
    const fromY = nodes[at + 1] + across * (nodes[at + next + 1] - nodes[at + 1]);
    const stepX = (nodes[at + 2] + across * (nodes[at + next + 2] - nodes[at + 2]) - fromX) / step;
    const stepY = (nodes[at + 3] + across * (nodes[at + next + 3] - nodes[at + 3]) - fromY) / step;
    const pixels = Math.min(step, height - row * step);
    for (let down = 0; down < pixels; down++) {
      const column = pixelOf(fromX + down * stepX) - left;
      const y = pixelOf(fromY + down * stepY);
      const here = column >= 0 && column < count ? firstPast(rows, starts[column], starts[column + 1], y) & 1 : 0;
      if (here !== value) writer.change(x * height + row * step + down);
      value = here;
    }
  }
  if (value === FOREGROUND) writer.change(x * height + Math.min(end * step, height));
}
