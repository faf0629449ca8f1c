import { heap } from './heap.js';
import type { PlacedPixels } from './placed-pixels.js';

/** Small enough to stay in the cache until its rows are read. */
const BLOCK_BYTES = 32 * 1024;

/** Brings rows of a picture into the kernels' memory, a block at a time, since a copy costs more than its bytes. */
export class SourceRows {
  private readonly block: number;
  private readonly rowBytes: number;
  private readonly rowsInBlock: number;
  private firstRow = 0;
  private endRow = 0;

  /** Only the columns from `left` up to `right` will be read. */
  constructor(
    private readonly pixels: PlacedPixels,
    private readonly left: number,
    private readonly right: number,
  ) {
    this.rowBytes = 3 * pixels.width;
    this.rowsInBlock = Math.max(Math.floor(BLOCK_BYTES / this.rowBytes), 1);
    this.block = heap.take((this.rowsInBlock - 1) * this.rowBytes + 3 * (right - left));
  }

  /** The address of column `left` of a row, until the next call. */
  at(row: number): number {
    if (row < this.firstRow || row >= this.endRow) {
      // A vertical flip reads upwards.
      this.firstRow = row < this.firstRow ? Math.max(row + 1 - this.rowsInBlock, 0) : row;
      this.endRow = this.firstRow + this.rowsInBlock;
      const from = this.firstRow * this.rowBytes + 3 * this.left;
      heap.bytes.set(this.pixels.data.subarray(from, (this.endRow - 1) * this.rowBytes + 3 * this.right), this.block);
    }
    return this.block + (row - this.firstRow) * this.rowBytes;
  }
}
