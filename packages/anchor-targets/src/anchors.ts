import { MasklineError, type Size } from '@maskline/core';
import type { Rules } from './rules.js';

/** One feature map. Its anchors run by row, then column, then shape. */
export interface AnchorLevel {
  readonly rows: number;
  readonly columns: number;
  /** Anchors in each cell. */
  readonly shapes: number;
  /** The index of its first anchor. */
  readonly offset: number;
}

/** The anchors of one canvas. They carry their convention, so matching, encoding and decoding cannot disagree. */
export interface Anchors {
  readonly count: number;
  /** [count,4]: xyxy in canvas pixels. */
  readonly boxes: Float32Array;
  readonly levels: readonly AnchorLevel[];
  /** @internal */
  readonly lattices: readonly Lattice[];
  /** @internal */
  readonly rules: Rules;
}

/** Where the anchors of each column, or each row, begin and end. Neither list ever falls. */
export interface Axis {
  readonly starts: Float32Array;
  readonly ends: Float32Array;
  readonly shortest: number;
  readonly longest: number;
  /** From one cell's anchor index to the next's. */
  readonly step: number;
}

/** All anchors of one shape on one level. A column fixes x and a row fixes y, so a search can take the axes apart. */
export interface Lattice {
  readonly first: number;
  readonly x: Axis;
  readonly y: Axis;
}

/** The start and end of the anchor in a cell, along one axis. */
export type Extent = (cell: number) => readonly [number, number];

export interface LevelPlan {
  readonly rows: number;
  readonly columns: number;
  readonly shapes: readonly { readonly x: Extent; readonly y: Extent }[];
}

/** Checked options, as a function that gives the anchors of any canvas. */
export type AnchorMaker = (canvas: Size) => Anchors;

/** RetinaNet reaches this on a canvas of about 9,400 squared. */
const MAX_ANCHORS = 2 ** 24;

export function buildAnchors(plans: readonly LevelPlan[], rules: Rules): Anchors {
  let count = 0;
  const levels = plans.map(({ rows, columns, shapes }) => {
    const offset = count;
    count += rows * columns * shapes.length;
    return { rows, columns, shapes: shapes.length, offset };
  });
  if (count > MAX_ANCHORS) {
    const reason = `${count} anchors are past the limit of ${MAX_ANCHORS}; use a smaller canvas, or larger strides`;
    throw new MasklineError('TOO_MANY_ANCHORS', reason, { expected: MAX_ANCHORS, actual: count, kind: 'usage' });
  }
  const lattices = plans.flatMap(({ rows, columns, shapes }, level) =>
    shapes.map(({ x, y }, shape) => ({
      first: levels[level].offset + shape,
      x: buildAxis(columns, x, shapes.length),
      y: buildAxis(rows, y, shapes.length * columns),
    })),
  );
  const boxes = new Float32Array(4 * count);
  for (const lattice of lattices) writeBoxes(lattice, boxes);
  return { count, boxes, levels, lattices, rules };
}

function buildAxis(cells: number, extent: Extent, step: number): Axis {
  const starts = new Float32Array(cells);
  const ends = new Float32Array(cells);
  let [shortest, longest] = [Infinity, 0];
  for (let cell = 0; cell < cells; cell++) {
    [starts[cell], ends[cell]] = extent(cell);
    shortest = Math.min(shortest, ends[cell] - starts[cell]);
    longest = Math.max(longest, ends[cell] - starts[cell]);
  }
  return { starts, ends, shortest, longest, step };
}

function writeBoxes({ first, x, y }: Lattice, boxes: Float32Array): void {
  for (let row = 0; row < y.starts.length; row++) {
    for (let column = 0; column < x.starts.length; column++) {
      const at = 4 * (first + row * y.step + column * x.step);
      boxes[at] = x.starts[column];
      boxes[at + 1] = y.starts[row];
      boxes[at + 2] = x.ends[column];
      boxes[at + 3] = y.ends[row];
    }
  }
}
