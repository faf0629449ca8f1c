import type { Box } from '@maskline/core';
import { ColumnFilter, UNIT } from './column-filter.js';
import { heap } from './heap.js';
import type { PlacedPixels } from './placed-pixels.js';
import { type Row, type RowSource, sumPlanes } from './row.js';
import { type Taps, triangleTaps } from './taps.js';

/** A picture that is only scaled, flipped and shifted: each source row is filtered across once, then rows are summed. */
export class UprightSource implements RowSource {
  private readonly columns: ColumnFilter;
  private readonly rows: Taps;
  /** Filtered rows. Source row r is kept at r modulo their number. */
  private readonly ring: number;
  private readonly rowInRing: Int32Array;
  private readonly addresses: Int32Array;

  /** `bounds` holds every pixel that will be asked for. */
  constructor(
    pixels: PlacedPixels,
    private readonly bounds: Box,
  ) {
    const { matrix, window, antialias } = pixels;
    const taps = (axis: 0 | 1): Taps =>
      triangleTaps({
        scale: matrix[4 * axis],
        shift: matrix[3 * axis + 2],
        first: bounds[axis],
        end: bounds[axis + 2],
        low: window[axis],
        high: window[axis + 2],
        antialias,
      });
    this.columns = new ColumnFilter(pixels, taps(0));
    this.rows = taps(1);
    this.ring = heap.take(this.rows.most * 3 * this.columns.outStride);
    this.rowInRing = new Int32Array(this.rows.most).fill(-1);
    this.addresses = new Int32Array(this.rows.most);
  }

  write(y: number, left: number, right: number, { planes, gain, bias }: Row): void {
    const { starts, counts, weights, stride } = this.rows;
    const index = y - this.bounds[1];
    const taps = counts[index];
    for (let tap = 0; tap < taps; tap++) this.addresses[tap] = this.filtered(starts[index] + tap);
    for (let c = 0; c < 3; c++) {
      const offset = c * this.columns.outStride + 4 * (left - this.bounds[0]);
      const out = planes[c] + 4 * left;
      sumPlanes(out, right - left, gain[c] / UNIT, bias[c], this.addresses, offset, weights, index * stride, taps);
    }
  }

  private filtered(sourceRow: number): number {
    const position = sourceRow % this.rows.most;
    const address = this.ring + position * 3 * this.columns.outStride;
    if (this.rowInRing[position] !== sourceRow) {
      this.columns.apply(sourceRow, address);
      this.rowInRing[position] = sourceRow;
    }
    return address;
  }
}
