import type { Size } from '@maskline/core';
import { clearBytes } from '@maskline/core/engine';
import { viewOf } from '../bytes.js';
import { type Heap, withSlack } from './heap.js';
import { Rows, type RowSource } from './rows.js';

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

/** The least that an f32 level can grow. It makes halves round up, as they do where a source writes bytes itself. */
export const TIE = 2 ** -16;

export function writeStrips(heap: Heap, source: RowSource, size: Size, target: RenderTarget): void {
  const { data, width, height, layout, order = 'rgb', mean = [0, 0, 0], std = [1, 1, 1] } = target;
  const { kernels, memory } = heap;
  const valueBytes = data.BYTES_PER_ELEMENT;
  const stripValueBytes = valueBytes === 1 && source.writes === 'any' ? 1 : 4;
  const step = stripValueBytes * width;
  const stripRows = Math.min(Math.max(Math.floor(STRIP_BYTES / (3 * step)), 1), size.height);
  const stride = withSlack(stripRows * step);
  // Sources never write past the sample's width, so the padding on the right stays 0.
  const strip = size.width < width ? heap.takeZeroed(3 * stride) : heap.take(3 * stride);
  const finished = valueBytes < stripValueBytes ? heap.take(3 * stride) : strip;
  const interleaved = layout === 'hwc' ? heap.take(3 * stride) : 0;
  const interleave = valueBytes === 1 ? kernels.interleaveBytes : kernels.interleaveFloats;
  const positions = order === 'rgb' ? [0, 1, 2] : [2, 1, 0];
  const rows = new Rows(
    heap,
    positions.map((position) => strip + position * stride),
    step,
    stripValueBytes,
    positions.map((position) => 1 / std[position]),
    positions.map((position) => (valueBytes === 1 ? TIE : -mean[position] / std[position])),
  );
  const out = viewOf(data);
  const copyOut = memory.copierInto(out);
  const starts = layout === 'hwc' ? [interleaved] : [0, 1, 2].map((c) => finished + c * stride);
  const parts = starts.map((address) => heap.bytes.subarray(address, address + 3 * stride));
  const rowBytes = out.length / parts.length / height;

  for (let top = 0; top < size.height; top += stripRows) {
    const bottom = Math.min(top + stripRows, size.height);
    rows.startAt(top);
    source.write(rows, 0, top, size.width, bottom);
    const pixels = (bottom - top) * width;
    if (finished !== strip) {
      for (let c = 0; c < 3; c++) kernels.packBytes(finished + c * stride, pixels, strip + c * stride);
    }
    if (layout === 'hwc') interleave(interleaved, pixels, finished, stride);
    parts.forEach((part, c) => copyOut(part, (c * height + top) * rowBytes, (bottom - top) * rowBytes));
  }
  if (size.height === height) return;
  parts.forEach((_, c) => clearBytes(out.subarray((c * height + size.height) * rowBytes, (c + 1) * height * rowBytes)));
}
