import type { Heap } from './heap.js';
import type { PlacedPixels } from './placed-pixels.js';

/** Small enough to stay in the cache until its rows are read. */
const BLOCK_BYTES = 64 * 1024;

/** Brings rows of a picture into the kernels' memory, a block at a time, since a copy costs more than its bytes. */
export class SourceRows {
  /** The address of column `left` of row `top`. */
  readonly block: number;
  readonly step: number;
  top = 0;
  bottom = 0;
  readonly rowsInBlock: number;

  /** Only the columns from `left` up to `right`, and the rows before `end`, will be read. */
  constructor(
    private readonly heap: Heap,
    private readonly pixels: Pick<PlacedPixels, 'data' | 'width'>,
    private readonly left: number,
    private readonly right: number,
    private readonly end: number,
  ) {
    this.step = 3 * pixels.width;
    this.rowsInBlock = Math.max(Math.floor(BLOCK_BYTES / this.step), 1);
    const whole = heap.residentAt(pixels.data);
    this.block = whole ? whole + 3 * left : heap.take((this.rowsInBlock - 1) * this.step + 3 * (right - left));
    if (whole) this.bottom = end;
  }

  /** The address of column `left` of a row that the block holds. */
  addressOf(row: number): number {
    return this.block + (row - this.top) * this.step;
  }

  /** Makes the block hold a row. */
  fetch(row: number): void {
    if (row >= this.top && row < this.bottom) return;
    // A vertical flip reads upwards.
    this.top = row < this.top ? Math.max(row + 1 - this.rowsInBlock, 0) : row;
    this.bottom = Math.min(this.top + this.rowsInBlock, this.end);
    const from = this.top * this.step + 3 * this.left;
    this.heap.copyIn(this.pixels.data.subarray(from, (this.bottom - 1) * this.step + 3 * this.right), this.block);
  }
}
