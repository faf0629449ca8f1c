import type { Heap } from '../render/heap.js';

/** The 16-bit sums of a sliding window's columns. Make it before the window, since it takes from the heap. */
export class ColumnSums {
  readonly address: number;
  private readonly values: number;
  private leaving: number;

  constructor(
    private readonly heap: Heap,
    width: number,
    private readonly size: number,
  ) {
    this.values = 3 * (width + size - 1);
    this.address = heap.takeZeroed(2 * this.values);
    this.leaving = heap.takeZeroed(this.values);
  }

  /** Call it for each row in turn, with the window's rows. */
  moveTo(rows: Int32Array, y: number): void {
    const { address, values, leaving, size } = this;
    for (let row = y === 0 ? 0 : size - 1; row < size; row++) {
      this.heap.kernels.addToColumns(address, values, rows[row], leaving);
    }
    this.leaving = rows[0];
  }
}
