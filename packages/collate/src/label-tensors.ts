import { MasklineError, placeOf } from '@maskline/core';
import type { BatchData, BatchFormat, Box, BoxFormat, Instance, Sample, Size, Tensor } from '@maskline/core';
import { isWarped } from '@maskline/core/plugin';

function int32(values: readonly number[]): Tensor<'int32'> {
  return { type: 'int32', data: new Int32Array(values), dims: [values.length] };
}

/** 0, then each running total. */
export function offsetsOf(lengths: readonly number[]): Tensor<'int32'> {
  let total = 0;
  return int32([0, ...lengths.map((length) => (total += length))]);
}

function formatBox(box: Box, format: BoxFormat, { width, height }: Size): Box {
  if (format === 'xyxy') return box;
  const [x1, y1, x2, y2] = format.startsWith('relative-') ? box.map((side, i) => side / (i % 2 ? height : width)) : box;
  if (format.endsWith('xyxy')) return [x1, y1, x2, y2];
  return format.endsWith('cxcywh') ? [(x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1] : [x1, y1, x2 - x1, y2 - y1];
}

type Labelled = Pick<Instance, 'label' | 'categoryId'> & Partial<Pick<Instance, 'id'>>;

export function labelOf({ label, categoryId, id }: Labelled, mode: BatchFormat['labels'], sample: Sample): number {
  if (mode !== 'id') return mode === 'from-one' ? label + 1 : label;
  if (typeof categoryId === 'number' && (categoryId | 0) === categoryId) return categoryId;
  const reason = `category id ${categoryId} is not an int32, so it cannot be a label; use \`labels: 'index'\` or \`labels: 'from-one'\``;
  throw new MasklineError('BAD_LABEL', reason, {
    stage: 'collate',
    ...placeOf(sample),
    annotationId: id,
    kind: 'usage',
  });
}

function keypointTensor(samples: readonly Sample[], instances: readonly Instance[]): Pick<BatchData, 'keypoints'> {
  const declared = samples.reduce((most, { keypointCount }) => Math.max(most, keypointCount), 0);
  const points = instances.reduce((most, { keypoints = [] }) => Math.max(most, keypoints.length / 3), declared);
  if (points === 0) return {};
  const data = new Float32Array(instances.length * points * 3);
  instances.forEach(({ keypoints = [] }, index) => data.set(keypoints, index * points * 3));
  return { keypoints: { type: 'float32', data, dims: [instances.length, points, 3] } };
}

type LabelTensors = Omit<BatchData, 'images' | 'extra' | 'format'>;

/** All that is small: sizes, matrices, boxes, labels, keypoints, ids and files. */
export function labelTensors(samples: readonly Sample[], format: BatchFormat): LabelTensors {
  const offsets = offsetsOf(samples.map((sample) => sample.instances.length));
  const total = offsets.data[samples.length];
  const [boxes, labels, crowd] = [new Float32Array(4 * total), new Int32Array(total), new Uint8Array(total)];
  const [sizes, sourceSizes] = [new Int32Array(2 * samples.length), new Int32Array(2 * samples.length)];
  const matrices = new Float64Array(6 * samples.length);
  const instances: Instance[] = [];
  samples.forEach((sample, index) => {
    sizes.set([sample.height, sample.width], 2 * index);
    sourceSizes.set([sample.source.picture.height, sample.source.picture.width], 2 * index);
    if (!isWarped(sample.matrix)) matrices.set(sample.matrix, 6 * index);
    for (const instance of sample.instances) {
      const at = instances.push(instance) - 1;
      boxes.set(formatBox(instance.box, format.boxes, sample), 4 * at);
      labels[at] = labelOf(instance, format.labels, sample);
      crowd[at] = Number(instance.crowd);
    }
  });
  return {
    sizes: { type: 'int32', data: sizes, dims: [samples.length, 2] },
    sourceSizes: { type: 'int32', data: sourceSizes, dims: [samples.length, 2] },
    toCanvas: { type: 'float64', data: matrices, dims: [samples.length, 2, 3] },
    slots: int32(samples.map(({ context }) => context.slot)),
    offsets,
    boxes: { type: 'float32', data: boxes, dims: [total, 4] },
    labels: { type: 'int32', data: labels, dims: [total] },
    crowd: { type: 'uint8', data: crowd, dims: [total] },
    ...keypointTensor(samples, instances),
    imageIds: samples.map(({ source }) => source.imageId),
    annotationIds: instances.map(({ id }) => id),
    files: samples.map(({ source }) => source.file),
  };
}
