import type { Box, ColorChange } from '@maskline/core';
import { hsvGainsRecord } from './byte-colors.js';
import { columnFilter } from './column-filter.js';
import { type Heap, withSlack } from './heap.js';
import type { PlacedPixels } from './placed-pixels.js';
import { RESIZE } from './records.js';
import type { Rows, RowSource } from './rows.js';
import { SourceRows } from './source-rows.js';
import { triangleTaps } from './taps.js';

/** A picture that is only scaled, flipped and shifted. */
export class UprightSource implements RowSource {
  readonly writes = 'any';
  private readonly source: SourceRows;
  private readonly job: number;

  /** The box holds every pixel that will be asked for. */
  constructor(
    private readonly heap: Heap,
    pixels: PlacedPixels,
    [left, top, right, bottom]: Box,
  ) {
    const across = triangleTaps(heap, pixels, 0, left, right);
    const down = triangleTaps(heap, pixels, 1, top, bottom);
    const { planes, planeStride, table, pairs, octets } = columnFilter(heap, across);
    const source = new SourceRows(heap, pixels, across.low, across.high, down.high);
    const outStride = withSlack(2 * across.outputs);
    const ring = heap.take(down.most * 3 * outStride);
    const ringRows = heap.take(4 * down.most);
    heap.int32.fill(-1, ringRows >> 2, (ringRows >> 2) + down.most);
    this.source = source;
    this.job = heap.takeRecord(RESIZE, {
      block: source.block,
      blockTop: source.top,
      blockBottom: source.bottom,
      blockStep: source.step,
      columns: across.high - across.low,
      planes,
      planeStride,
      table,
      pairs,
      octets,
      outputs: across.outputs,
      outStride,
      left,
      top,
      rowTaps: down.list,
      rowTapsStride: down.stride,
      ring,
      ringSize: down.most,
      ringRows,
      addresses: heap.takeZeroed(4 * (down.most + 1)),
      sum: heap.take(3 * outStride),
      wanted: 0,
    });
  }

  byteColors(changes: readonly ColorChange[]): number {
    return hsvGainsRecord(this.heap, changes);
  }

  write(rows: Rows, left: number, top: number, right: number, bottom: number, hsv = 0): void {
    const { heap, source, job } = this;
    const fields = job >> 2;
    let y = top;
    while ((y = heap.kernels.resizeRows(job, rows.address, left, y, right, bottom, hsv)) < bottom) {
      source.fetch(heap.int32[fields + RESIZE.wanted]);
      heap.int32[fields + RESIZE.blockTop] = source.top;
      heap.int32[fields + RESIZE.blockBottom] = source.bottom;
    }
  }
}
