import type { Allocate, BatchData, BatchFormat } from '@maskline/core';
import { padRuns, paintBits, paintBytes, type Runs, runsBox } from '@maskline/masks';
import type { BatchMasks } from './batch-masks.js';
import { maskSize } from './format.js';
import { offsetsOf } from './label-tensors.js';
import type { Settings } from './options.js';

type MaskTensors = Pick<BatchData, 'masks' | 'maskBits' | 'maskRuns' | 'maskOffsets'>;

export function maskTensors(
  byImage: BatchMasks,
  format: BatchFormat,
  form: Settings['masks'],
  allocate: Allocate,
): MaskTensors {
  if (form === 'none') return {};
  const size = maskSize(format);
  const masks = byImage().flat();
  if (form === 'rle') return runTensors(masks.map((runs) => padRuns(runs, size)));

  const [name, paint, rowBytes] =
    form === 'dense' ? ['masks', paintBytes, size.width] : ['maskBits', paintBits, Math.ceil(size.width / 8)];
  const maskBytes = size.height * rowBytes;
  const total = masks.length * maskBytes;
  const data = allocate.sparse?.(name, total, paintedRows(masks, maskBytes, rowBytes)) ?? allocate(name, total, true);
  masks.forEach((runs, index) => paint(runs, data.subarray(index * maskBytes, (index + 1) * maskBytes), rowBytes));
  return { [name]: { type: 'uint8', data, dims: [masks.length, size.height, rowBytes] } };
}

/** For each mask, the bytes from the start of its first row to the end of its last. */
function paintedRows(masks: readonly Runs[], maskBytes: number, rowBytes: number): number[] {
  const ranges: number[] = [];
  masks.forEach((runs, index) => {
    const box = runsBox(runs);
    if (box) ranges.push(index * maskBytes + box[1] * rowBytes, index * maskBytes + box[3] * rowBytes);
  });
  return ranges;
}

function runTensors(masks: readonly Runs[]): MaskTensors {
  const maskOffsets = offsetsOf(masks.map(({ counts }) => counts.length));
  const data = new Int32Array(maskOffsets.data[masks.length]);
  masks.forEach(({ counts }, index) => data.set(counts, maskOffsets.data[index]));
  return { maskRuns: { type: 'int32', data, dims: [data.length] }, maskOffsets };
}
