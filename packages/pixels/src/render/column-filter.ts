import { heap, withSlack } from './heap.js';
import { kernels } from './kernels.js';
import type { PlacedPixels } from './placed-pixels.js';
import { SourceRows } from './source-rows.js';
import type { Taps } from './taps.js';

/** Weights are 16-bit fixed point, so the filter's outputs are levels times this. */
export const UNIT = 1 << 14;

/** Resamples rows of RGB bytes from left to right, into f32 planes. */
export class ColumnFilter {
  /** The distance between the planes that `apply` writes. */
  readonly outStride: number;
  private readonly outputs: number;
  private readonly firstColumn: number;
  private readonly columns: number;
  private readonly rows: SourceRows;
  private readonly planes: number;
  private readonly planeStride: number;
  private readonly near: boolean;
  /** Pairs of taps if near, else groups of eight. */
  private readonly steps: number;
  private readonly table: number;

  constructor(
    pixels: PlacedPixels,
    private readonly taps: Taps,
  ) {
    const { starts, counts, most } = taps;
    const last = starts.length - 1;
    this.outputs = starts.length;
    this.outStride = withSlack(4 * this.outputs);
    this.firstColumn = Math.min(starts[0], starts[last]);
    this.columns = Math.max(starts[0] + counts[0], starts[last] + counts[last]) - this.firstColumn;
    this.rows = new SourceRows(pixels, this.firstColumn, this.firstColumn + this.columns);
    this.planeStride = withSlack(this.columns + most);
    this.planes = heap.take(3 * this.planeStride);
    this.near = true;
    for (let i = 0; i < last; i += 4) this.near &&= Math.abs(starts[Math.min(i + 3, last)] - starts[i]) <= 14;
    this.steps = Math.ceil(most / (this.near ? 2 : 8));
    this.table = this.near ? this.nearTable() : this.farTable();
  }

  apply(row: number, out: number): void {
    kernels.splitChannels(this.planes, this.planeStride, this.columns, this.rows.at(row));
    const resample = this.near ? kernels.resampleNear : kernels.resampleFar;
    resample(out, this.outStride, this.outputs, this.planes, this.planeStride, this.table, this.steps);
  }

  /**
   * For each four outputs, in 16-byte fields: their lowest start; a swizzle that widens each output's
   * first two taps to 16 bits; and for each pair of taps, the four outputs' two weights.
   */
  private nearTable(): number {
    const { starts } = this.taps;
    const entryBytes = 32 + 16 * this.steps;
    const table = heap.takeZeroed(Math.ceil(this.outputs / 4) * entryBytes);
    for (let i = 0; i < this.outputs; i++) {
      const entry = table + (i >> 2) * entryBytes;
      const lane = i & 3;
      const base = Math.min(starts[i - lane], starts[Math.min(i | 3, this.outputs - 1)]);
      const index = starts[i] - base;
      heap.int32[entry >> 2] = base - this.firstColumn;
      heap.int32[(entry >> 2) + 4 + lane] = index | ((index + 1) << 16) | 0x80008000;
      this.writeWeights(i, (entry >> 1) + 16 + 2 * lane, 8);
    }
    return table;
  }

  /** For each output: its start in a 16-byte field, then its weights. */
  private farTable(): number {
    const entryBytes = 16 + 16 * this.steps;
    const table = heap.takeZeroed(this.outputs * entryBytes);
    for (let i = 0; i < this.outputs; i++) {
      const entry = table + i * entryBytes;
      heap.int32[entry >> 2] = this.taps.starts[i] - this.firstColumn;
      this.writeWeights(i, (entry >> 1) + 8, 2);
    }
    return table;
  }

  /** Rounds the running sum, so that the weights total exactly UNIT and a flat colour stays as it is. */
  private writeWeights(output: number, at: number, pairStride: number): void {
    const { counts, weights, stride } = this.taps;
    let sum = 0;
    let written = 0;
    for (let tap = 0; tap < counts[output]; tap++) {
      sum += weights[output * stride + tap];
      const total = (sum * UNIT + 0.5) | 0;
      heap.int16[at + (tap >> 1) * pairStride + (tap & 1)] = total - written;
      written = total;
    }
  }
}
