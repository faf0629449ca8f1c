/** With more cells than this for each box, clearing them costs more than they save. */
const CELLS_PER_BOX = 4;

/** Finds the boxes that meet a box, among those added so far. A cell is about as large as a box. */
export class BoxGrid {
  private readonly across: Axis;
  private readonly down: Axis;
  private readonly cells: (number[] | undefined)[];
  /** For each box, the last one whose search met it, plus 1. */
  private readonly metBy: Int32Array;

  /** `boxes` is flat xyxy. A box is known by its place in it. */
  constructor(private readonly boxes: Float64Array) {
    const count = boxes.length / 4;
    const [across, down] = [measure(boxes, 0), measure(boxes, 1)];
    const most = CELLS_PER_BOX * Math.max(count, 1);
    const [columns, rows] = [Math.min(across.wanted, most), Math.min(down.wanted, most)];
    const shrink = Math.min(Math.sqrt(most / (columns * rows)), 1);
    this.across = divide(across, columns * shrink);
    this.down = divide(down, rows * shrink);
    this.cells = new Array<number[] | undefined>(this.across.cells * this.down.cells).fill(undefined);
    this.metBy = new Int32Array(count);
  }

  add(index: number): void {
    const { boxes, across, down, cells } = this;
    const [first, last] = [cellAt(across, boxes[4 * index]), cellAt(across, boxes[4 * index + 2])];
    for (let row = cellAt(down, boxes[4 * index + 1]); row <= cellAt(down, boxes[4 * index + 3]); row++) {
      for (let column = first; column <= last; column++) (cells[row * across.cells + column] ??= []).push(index);
    }
  }

  /** Tries each added box that overlaps or touches this one, once, until one passes. Search once for a box. */
  some(index: number, test: (index: number, other: number) => boolean): boolean {
    const { boxes, across, down, cells, metBy } = this;
    const left = boxes[4 * index];
    const top = boxes[4 * index + 1];
    const right = boxes[4 * index + 2];
    const bottom = boxes[4 * index + 3];
    const first = cellAt(across, left);
    const last = cellAt(across, right);
    for (let row = cellAt(down, top), lastRow = cellAt(down, bottom); row <= lastRow; row++) {
      for (let column = first; column <= last; column++) {
        const cell = cells[row * across.cells + column];
        if (!cell) continue;
        for (let at = 0; at < cell.length; at++) {
          const other = cell[at];
          if (metBy[other] === index + 1) continue;
          metBy[other] = index + 1;
          if (boxes[4 * other] > right || boxes[4 * other + 2] < left) continue;
          if (boxes[4 * other + 1] <= bottom && boxes[4 * other + 3] >= top && test(index, other)) return true;
        }
      }
    }
    return false;
  }
}

interface Spread {
  readonly start: number;
  readonly length: number;
  /** The number of cells that would suit the boxes. */
  readonly wanted: number;
}

interface Axis {
  readonly start: number;
  readonly cells: number;
  readonly cellsPerUnit: number;
}

/** With the root mean square of the sides as a cell's side, all boxes together cover a linear number of cells. */
function measure(boxes: Float64Array, axis: 0 | 1): Spread {
  let start = Infinity;
  let end = -Infinity;
  let squares = 0;
  for (let at = axis; at < boxes.length; at += 4) {
    if (boxes[at] < start) start = boxes[at];
    if (boxes[at + 2] > end) end = boxes[at + 2];
    squares += (boxes[at + 2] - boxes[at]) ** 2;
  }
  const wanted = (end - start) / Math.sqrt(squares / (boxes.length / 4));
  return { start, length: end - start, wanted: wanted > 1 ? wanted : 1 };
}

function divide({ start, length }: Spread, wanted: number): Axis {
  const cells = Math.ceil(wanted);
  return { start, cells, cellsPerUnit: cells / length };
}

function cellAt({ start, cells, cellsPerUnit }: Axis, position: number): number {
  const cell = (position - start) * cellsPerUnit;
  // NaN, as when all boxes lie on one line, is the first cell.
  return cell >= cells ? cells - 1 : cell > 0 ? cell | 0 : 0;
}
