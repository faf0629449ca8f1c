import type { Box, ColorChange } from '@maskline/core';
import { levelTable } from './byte-colors.js';
import type { Heap } from './heap.js';
import type { PlacedPixels } from './placed-pixels.js';
import type { Rows, RowSource } from './rows.js';
import { SourceRows } from './source-rows.js';

export const isOnlyShifted = ({ matrix: m }: PlacedPixels): boolean =>
  m[0] === 1 && m[1] === 0 && m[3] === 0 && m[4] === 1 && Number.isInteger(m[2]) && Number.isInteger(m[5]);

/** A picture that is moved by whole pixels, as by a crop or padding, and needs no filter. */
export class ShiftedSource implements RowSource {
  readonly writes = 'any';
  private readonly source: SourceRows;
  private readonly firstColumn: number;
  private readonly shiftY: number;

  constructor(
    private readonly heap: Heap,
    pixels: PlacedPixels,
    [left, , right, bottom]: Box,
  ) {
    const shiftX = pixels.matrix[2] | 0;
    this.firstColumn = left;
    this.shiftY = pixels.matrix[5] | 0;
    this.source = new SourceRows(heap, pixels, left - shiftX, right - shiftX, bottom - this.shiftY);
  }

  byteColors(changes: readonly ColorChange[]): number {
    return levelTable(this.heap, changes);
  }

  write(rows: Rows, left: number, top: number, right: number, bottom: number, table = 0): void {
    const { source, shiftY } = this;
    for (let y = top; y < bottom;) {
      source.fetch(y - shiftY);
      const end = Math.min(source.bottom + shiftY, bottom);
      const rgb = source.addressOf(y - shiftY) + 3 * (left - this.firstColumn);
      this.heap.kernels.copyRows(rows.address, left, y, right, end, rgb, source.step, table);
      y = end;
    }
  }
}
