import { chain, invert, type Matrix, translation } from '@maskline/core';
import { heap } from './heap.js';
import { kernels } from './kernels.js';
import { copyWindow, type PlacedPixels } from './placed-pixels.js';
import { copyRow, type Row, type RowSource, type ScratchRow, takeScratchRow } from './row.js';

/** A picture that is turned or sheared, sampled bilinearly. */
export class SlantedSource implements RowSource {
  private readonly width: number;
  private readonly height: number;
  private readonly rgb: number;
  private readonly scratch: ScratchRow;
  /** From an output pixel's indices to the window's. */
  private readonly toSource: Matrix;

  constructor(pixels: PlacedPixels, canvasWidth: number) {
    const [left, top, right, bottom] = pixels.window;
    this.width = right - left;
    this.height = bottom - top;
    this.rgb = heap.take(3 * this.width * (this.height + 1));
    copyWindow(pixels, heap.bytes.subarray(this.rgb));
    this.scratch = takeScratchRow(canvasWidth);
    this.toSource = chain(translation(0.5, 0.5), invert(pixels.matrix), translation(-left - 0.5, -top - 0.5));
  }

  write(y: number, left: number, right: number, row: Row): void {
    const { toSource: m, scratch } = this;
    const sourceX = m[0] * left + m[1] * y + m[2];
    const sourceY = m[3] * left + m[4] * y + m[5];
    const out = scratch.planes[0] + 4 * left;
    kernels.warp(out, scratch.stride, right - left, this.rgb, this.width, this.height, sourceX, sourceY, m[0], m[3]);
    copyRow(scratch, left, right, row);
  }
}
