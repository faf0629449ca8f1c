import { chain, invert, type Matrix, translation } from '@maskline/core';
import type { Heap } from './heap.js';
import { copyWindow, type PlacedPixels } from './placed-pixels.js';
import type { Rows, RowSource } from './rows.js';

/** A picture that is turned or sheared, sampled bilinearly. */
export class SlantedSource implements RowSource {
  readonly writes = 'scratch';
  private readonly width: number;
  private readonly height: number;
  private readonly rgb: number;
  private readonly plan: number;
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
    this.toSource = chain(translation(0.5, 0.5), invert(pixels.matrix), translation(-left - 0.5, -top - 0.5));
  }

  /** A row's overrun falls on the next, which is yet to be written. */
  write({ planes }: Rows, left: number, top: number, right: number, bottom: number): void {
    const { toSource: m, plan, width, height } = this;
    const { kernels } = this.heap;
    const count = right - left;
    for (let y = top, out = planes[0]; y < bottom; y++, out += 4 * count) {
      kernels.planWarp(
        plan,
        count,
        width,
        height,
        m[0] * left + m[1] * y + m[2],
        m[3] * left + m[4] * y + m[5],
        m[0],
        m[3],
      );
      kernels.warp(out, planes[1] - planes[0], count, plan, this.rgb, 3 * width);
    }
  }
}
