import { type Heap, withSlack } from './heap.js';
import { ROWS } from './records.js';

/** Where rows go. Each list is by red, green and blue. */
export class Rows {
  /** Of the same facts for the kernels. */
  readonly address: number;
  private top = 0;

  /** With 4 bytes a value, a level is stored as the f32 level x gain + bias. With 1, it is rounded. */
  constructor(
    protected readonly heap: Heap,
    readonly planes: readonly number[],
    private readonly step: number,
    private readonly valueBytes: number,
    readonly gain: readonly number[],
    readonly bias: readonly number[],
  ) {
    const [redPlane, greenPlane, bluePlane] = planes;
    const [redGain, greenGain, blueGain] = gain;
    const [redBias, greenBias, blueBias] = bias;
    this.address = heap.takeRecord(
      ROWS,
      { top: 0, step, valueBytes, redPlane, greenPlane, bluePlane },
      { redGain, greenGain, blueGain, redBias, greenBias, blueBias },
    );
  }

  /** Makes this the row that the planes start with. */
  startAt(top: number): void {
    this.top = this.heap.int32[(this.address >> 2) + ROWS.top] = top;
  }

  at(channel: number, x: number, y: number): number {
    return this.planes[channel] + (y - this.top) * this.step + x * this.valueBytes;
  }
}

/** One f32 row of plain levels, which stands for any row. Its planes are `stride` apart, with room for overruns. */
export class ScratchRow extends Rows {
  readonly stride: number;

  constructor(heap: Heap, width: number) {
    const stride = withSlack(width * 4);
    // Zeroed, since stray bytes can be denormal floats, which are very slow.
    const first = heap.takeZeroed(3 * stride);
    super(heap, [first, first + stride, first + 2 * stride], 0, 4, [1, 1, 1], [0, 0, 0]);
    this.stride = stride;
  }

  copyTo(rows: Rows, left: number, y: number, right: number): void {
    for (let c = 0; c < 3; c++) {
      this.heap.kernels.sumOne(rows.at(c, left, y), right - left, rows.bias[c], this.at(c, left, y), rows.gain[c]);
    }
  }
}

export interface RowSource {
  /** Whether `write` also takes rows of bytes. */
  readonly writesBytes: boolean;
  /** Writes a rectangle, and nothing else. Rectangles come from top to bottom. */
  write(rows: Rows, left: number, top: number, right: number, bottom: number): void;
  /** A faster way, for a row whose columns past `right` may be spoilt. */
  writeScratch?(row: ScratchRow, left: number, y: number, right: number): void;
}
