import type { Box } from '@maskline/core';
import { kernels } from './kernels.js';
import type { PlacedPixels } from './placed-pixels.js';
import type { Row, RowSource } from './row.js';
import { SourceRows } from './source-rows.js';

export const isOnlyShifted = ({ matrix: m }: PlacedPixels): boolean =>
  m[0] === 1 && m[1] === 0 && m[3] === 0 && m[4] === 1 && Number.isInteger(m[2]) && Number.isInteger(m[5]);

/** A picture that is moved by whole pixels, as by a crop or padding, and needs no filter. */
export class ShiftedSource implements RowSource {
  private readonly rows: SourceRows;
  private readonly firstColumn: number;
  private readonly shiftY: number;

  constructor(pixels: PlacedPixels, [left, , right]: Box) {
    const shiftX = pixels.matrix[2] | 0;
    this.rows = new SourceRows(pixels, left - shiftX, right - shiftX);
    this.firstColumn = left;
    this.shiftY = pixels.matrix[5] | 0;
  }

  write(y: number, left: number, right: number, { planes, gain, bias }: Row): void {
    const rgb = this.rows.at(y - this.shiftY) + 3 * (left - this.firstColumn);
    for (let c = 0; c < 3; c++) kernels.convertChannel(planes[c] + 4 * left, right - left, rgb + c, gain[c], bias[c]);
  }
}
