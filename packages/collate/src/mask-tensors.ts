import { fillMask, scaling, stringifyJson, warn } from '@maskline/core';
import type { Allocate, BatchData, BatchFormat, Instance, Sample, Size } from '@maskline/core';
import { fillBox, padRuns, paintBits, paintBytes, type Runs, runsBox, warpRuns } from '@maskline/masks';
import { maskSize } from './format.js';
import { offsetsOf } from './label-tensors.js';
import type { Settings } from './options.js';

const isEmpty = (runs: Runs): boolean => runs.counts.length < 2;

function onePixel(x: number, y: number, size: Size): Runs {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  return fillBox([left, top, left + 1, top + 1], size);
}

function filledBox({ box, id }: Instance, sample: Sample): Runs {
  const { file } = sample.source;
  const message = `annotation ${stringifyJson(id)} of ${file} has no mask, so its box was filled`;
  warn(sample.context.tally, 'MASK_FROM_BOX', message);
  const runs = fillBox(box, sample);
  return isEmpty(runs) ? onePixel((box[0] + box[2]) / 2, (box[1] + box[3]) / 2, sample) : runs;
}

/** A mask that falls between the sampled pixels keeps one, so that a stride changes neither boxes nor labels. */
function strided(runs: Runs, stride: number, size: Size): Runs {
  const shrunk = warpRuns(runs, scaling(1 / stride), size);
  if (!isEmpty(shrunk)) return shrunk;
  const first = runs.counts[0];
  return onePixel(Math.floor(first / runs.height) / stride, (first % runs.height) / stride, size);
}

type MaskTensors = Pick<BatchData, 'masks' | 'maskBits' | 'maskRuns' | 'maskOffsets'>;

export function maskTensors(
  samples: readonly Sample[],
  format: BatchFormat,
  form: Settings['masks'],
  allocate: Allocate,
): MaskTensors {
  if (form === 'none') return {};
  const size = maskSize(format);
  const masks: Runs[] = [];
  for (const sample of samples) {
    for (const instance of sample.instances) {
      const runs = instance.mask ? fillMask(instance.mask, sample) : filledBox(instance, sample);
      masks.push(format.maskStride === 1 ? runs : strided(runs, format.maskStride, size));
    }
  }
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
