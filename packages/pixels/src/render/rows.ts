import type { ColorChange } from '@maskline/core';
import { type Heap, withSlack } from './heap.js';
import { ROWS } from './records.js';

/** Where rows go. Each list is by red, green and blue. */
export class Rows {
  /** Of the same facts for the kernels. */
  readonly address: number;

  /** With 4 bytes a value, a level is stored as the f32 level x gain + bias. With 1, it is rounded. */
  constructor(
    protected readonly heap: Heap,
    readonly planes: readonly number[],
    step: number,
    readonly valueBytes: number,
    gain: readonly number[],
    bias: readonly number[],
  ) {
    const [redPlane, greenPlane, bluePlane] = planes;
    const [redGain, greenGain, blueGain] = gain;
    const [redBias, greenBias, blueBias] = bias;
    this.address = heap.takeRecord(
      ROWS,
      { left: 0, top: 0, step, valueBytes, redPlane, greenPlane, bluePlane },
      { redGain, greenGain, blueGain, redBias, greenBias, blueBias },
    );
  }

  /** Makes this the row that the planes start with. */
  startAt(top: number): void {
    this.heap.int32[(this.address >> 2) + ROWS.top] = top;
  }
}

/**
 * A few rows of plain levels as f32, which stand for any rectangle. They follow each other with no gap, so that a colour
 * kernel takes them as one. The planes are `stride` apart.
 */
export class ScratchRows extends Rows {
  readonly stride: number;

  /** `capacity` is in pixels, and at least the widest row's. */
  constructor(
    heap: Heap,
    private readonly capacity: number,
  ) {
    const stride = withSlack(capacity * 4);
    // Zeroed, since stray bytes can be denormal floats, which are very slow.
    const first = heap.takeZeroed(3 * stride);
    super(heap, [first, first + stride, first + 2 * stride], 0, 4, [1, 1, 1], [0, 0, 0]);
    this.stride = stride;
  }

  /** Stands for as many of a rectangle's first rows as fit, and returns their bottom. */
  cover(left: number, top: number, right: number, bottom: number): number {
    const { int32 } = this.heap;
    const fields = this.address >> 2;
    int32[fields + ROWS.left] = left;
    int32[fields + ROWS.top] = top;
    int32[fields + ROWS.step] = 4 * (right - left);
    return Math.min(top + Math.floor(this.capacity / (right - left)), bottom);
  }
}

export interface RowSource {
  /** What `write` takes: any rows, those of f32, or only scratch rows that cover the rectangle. */
  readonly writes: 'any' | 'floats' | 'scratch';
  /** The address of what `write` needs to make these changes itself in rows of bytes, or 0 if it cannot. */
  byteColors?(changes: readonly ColorChange[]): number;
  /** Writes a rectangle, and nothing else. Rectangles come from top to bottom. */
  write(rows: Rows, left: number, top: number, right: number, bottom: number, byteColors?: number): void;
}
