import type { Box } from '@maskline/core';
import { columnFilter } from './column-filter.js';
import { heap, withSlack } from './heap.js';
import { kernels } from './kernels.js';
import type { PlacedPixels } from './placed-pixels.js';
import type { Rows, RowSource } from './rows.js';
import { SourceRows } from './source-rows.js';
import { triangleTaps } from './taps.js';

/** Places in the record of assembly/resize.ts. */
const FIELD = { blockTop: 1, blockBottom: 2, wanted: 21 };

/** A picture that is only scaled, flipped and shifted. */
export class UprightSource implements RowSource {
  readonly writesBytes = true;
  private readonly source: SourceRows;
  private readonly job: number;

  /** The box holds every pixel that will be asked for. */
  constructor(pixels: PlacedPixels, [left, top, right, bottom]: Box) {
    const across = triangleTaps(pixels, 0, left, right);
    const down = triangleTaps(pixels, 1, top, bottom);
    const { planes, planeStride, table, pairs, octets } = columnFilter(across);
    const source = new SourceRows(pixels, across.low, across.high, down.high);
    const outStride = withSlack(2 * across.outputs);
    const ring = heap.take(down.most * 3 * outStride);
    const ringRows = heap.take(4 * down.most);
    heap.int32.fill(-1, ringRows >> 2, (ringRows >> 2) + down.most);
    this.source = source;
    this.job = heap.takeRecord([
      ...[source.block, source.top, source.bottom, source.step],
      ...[across.high - across.low, planes, planeStride, table, pairs, octets, across.outputs, outStride],
      ...[left, top, down.list, down.stride, ring, down.most, ringRows],
      ...[heap.takeZeroed(4 * (down.most + 1)), heap.take(outStride), 0],
    ]);
  }

  write(rows: Rows, left: number, top: number, right: number, bottom: number): void {
    const { source, job } = this;
    const fields = job >> 2;
    let y = top;
    while ((y = kernels.resizeRows(job, rows.address, left, y, right, bottom)) < bottom) {
      source.fetch(heap.int32[fields + FIELD.wanted]);
      heap.int32[fields + FIELD.blockTop] = source.top;
      heap.int32[fields + FIELD.blockBottom] = source.bottom;
    }
  }
}
