import { heap, withSlack } from './heap.js';
import { kernels } from './kernels.js';

/** Where one row goes. Each list is by red, green and blue, and a level is stored as level x gain + bias. */
export interface Row {
  /** The address of column 0 in each f32 plane. */
  readonly planes: number[];
  readonly gain: readonly number[];
  readonly bias: readonly number[];
}

/** Writes the columns from `left` up to `right` of row `y`, and no others. Rows come from top to bottom. */
export interface RowSource {
  write(y: number, left: number, right: number, row: Row): void;
  /** A faster way, for a row whose columns past `right` may be spoilt. */
  writeScratch?(y: number, left: number, right: number, row: ScratchRow): void;
}

/** A row of plain levels whose planes are `stride` apart, with room for overruns. */
export interface ScratchRow extends Row {
  readonly stride: number;
}

export function takeScratchRow(width: number): ScratchRow {
  const stride = withSlack(width * 4);
  // Zeroed, since stray bytes can be denormal floats, which are very slow.
  const first = heap.takeZeroed(3 * stride);
  return { planes: [first, first + stride, first + 2 * stride], stride, gain: [1, 1, 1], bias: [0, 0, 0] };
}

export function copyRow(from: ScratchRow, left: number, right: number, to: Row): void {
  for (let c = 0; c < 3; c++) {
    kernels.sumOne(to.planes[c] + 4 * left, right - left, to.bias[c], from.planes[c] + 4 * left, to.gain[c]);
  }
}

/** out = bias + gain x the weighted sum of `taps` planes, which start `offset` bytes into `addresses`. */
export function sumPlanes(
  out: number,
  count: number,
  gain: number,
  bias: number,
  addresses: Int32Array,
  offset: number,
  weights: Float64Array,
  firstWeight: number,
  taps: number,
): void {
  const a = addresses[0] + offset;
  const wa = weights[firstWeight] * gain;
  if (taps === 1) return kernels.sumOne(out, count, bias, a, wa);
  const b = addresses[1] + offset;
  const wb = weights[firstWeight + 1] * gain;
  if (taps % 2 === 0) kernels.sumTwo(out, count, bias, a, wa, b, wb);
  else kernels.sumThree(out, count, bias, a, wa, b, wb, addresses[2] + offset, weights[firstWeight + 2] * gain);
  for (let tap = 2 + (taps % 2); tap < taps; tap += 2) {
    const w = firstWeight + tap;
    kernels.addTwo(
      out,
      count,
      addresses[tap] + offset,
      weights[w] * gain,
      addresses[tap + 1] + offset,
      weights[w + 1] * gain,
    );
  }
}
