import type { Size } from '@maskline/core';
import { heap, withSlack } from './heap.js';
import { kernels } from './kernels.js';
import type { RowSource } from './row.js';

/** One image of a batch. Its size is the canvas's, which may be larger than the sample's. */
export interface RenderTarget extends Size {
  /** Exactly 3 x height x width values. All are written; padding, right and bottom, is 0. */
  readonly data: Float32Array | Uint8Array;
  readonly layout: 'chw' | 'hwc';
  /** Default `rgb`. */
  readonly order?: 'rgb' | 'bgr';
  /** In levels and in output order, for float32 only. Default 0 and 1. */
  readonly mean?: readonly number[];
  readonly std?: readonly number[];
}

/** WebAssembly cannot write to a batch's buffer, so rows are finished in a strip that fits the cache, then copied. */
const STRIP_BYTES = 128 * 1024;

/** Buffer leaves a number to the typed array's `fill`, and turns anything else into a byte for memset. */
const ZERO = false as unknown as number;

export function writeStrips(source: RowSource, size: Size, target: RenderTarget): void {
  const { data, width, height, layout, order = 'rgb', mean = [0, 0, 0], std = [1, 1, 1] } = target;
  const stripRows = Math.max(Math.floor(STRIP_BYTES / (12 * width)), 1);
  const stride = withSlack(4 * stripRows * width);
  // Sources never write past the sample's width, so the padding on the right stays 0.
  const strip = heap.takeZeroed(3 * stride);
  const packed = heap.take(3 * stride);
  const positions = order === 'rgb' ? [0, 1, 2] : [2, 1, 0];
  const gain = positions.map((position) => 1 / std[position]);
  const bias = positions.map((position) => -mean[position] / std[position]);
  const row = { planes: [0, 0, 0], gain, bias };
  // Buffer's `fill` is memcpy or memset on shared memory too, where `set` and `copy` are several times slower.
  const out = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const valueBytes = data.BYTES_PER_ELEMENT;
  const copyOut = (from: number, values: number, to: number): unknown =>
    out.fill(heap.bytes.subarray(from, from + values * valueBytes), to * valueBytes, (to + values) * valueBytes);

  for (let top = 0; top < size.height; top += stripRows) {
    const rows = Math.min(stripRows, size.height - top);
    for (let y = 0; y < rows; y++) {
      for (let c = 0; c < 3; c++) row.planes[c] = strip + positions[c] * stride + 4 * y * width;
      source.write(top + y, 0, size.width, row);
    }
    const pixels = rows * width;
    if (layout === 'hwc') {
      (valueBytes === 1 ? kernels.interleaveBytes : kernels.interleaveFloats)(packed, pixels, strip, stride);
      copyOut(packed, 3 * pixels, 3 * top * width);
      continue;
    }
    for (let c = 0; c < 3; c++) {
      const plane = strip + c * stride;
      if (valueBytes === 1) kernels.packBytes(packed, pixels, plane);
      copyOut(valueBytes === 1 ? packed : plane, pixels, (c * height + top) * width);
    }
  }

  const planes = layout === 'hwc' ? 1 : 3;
  const rowBytes = out.length / planes / height;
  for (let c = 0; c < planes; c++) out.fill(ZERO, (c * height + size.height) * rowBytes, (c + 1) * height * rowBytes);
}
