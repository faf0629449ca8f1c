import { chain, invert, type Matrix, translation } from '@maskline/core';
import type { Heap } from './heap.js';
import { copyWindow, type PlacedPixels } from './placed-pixels.js';
import { type Rows, type RowSource, ScratchRow } from './rows.js';

/** A picture that is turned or sheared, sampled bilinearly. */
export class SlantedSource implements RowSource {
  readonly writesBytes = false;
  private readonly width: number;
  private readonly height: number;
  private readonly rgb: number;
  private readonly plan: number;
  private readonly scratch: ScratchRow;
  /** From an output pixel's indices to the window's. */
  private readonly toSource: Matrix;

  constructor(
    private readonly heap: Heap,
    pixels: PlacedPixels,
    canvasWidth: number,
  ) {
    const [left, top, right, bottom] = pixels.window;
    this.width = right - left;
    this.height = bottom - top;
    this.rgb = heap.take(3 * this.width * (this.height + 1));
    copyWindow(heap.memory, pixels, heap.bytes.subarray(this.rgb));
    this.plan = heap.take(12 * canvasWidth);
    this.scratch = new ScratchRow(heap, canvasWidth);
    this.toSource = chain(translation(0.5, 0.5), invert(pixels.matrix), translation(-left - 0.5, -top - 0.5));
  }

  write(rows: Rows, left: number, top: number, right: number, bottom: number): void {
    for (let y = top; y < bottom; y++) {
      this.writeScratch(this.scratch, left, y, right);
      this.scratch.copyTo(rows, left, y, right);
    }
  }

  writeScratch({ planes, stride }: ScratchRow, left: number, y: number, right: number): void {
    const { toSource: m, plan, width, height } = this;
    const { kernels } = this.heap;
    const sourceX = m[0] * left + m[1] * y + m[2];
    const sourceY = m[3] * left + m[4] * y + m[5];
    kernels.planWarp(plan, right - left, width, height, sourceX, sourceY, m[0], m[3]);
    kernels.warp(planes[0] + 4 * left, stride, right - left, plan, this.rgb, 3 * width);
  }
}
