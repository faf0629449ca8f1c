import { MasklineError, placeOf } from '@maskline/core';
import type { BatchData, BatchFormat, Box, BoxFormat, Instance, Sample, Size, Tensor } from '@maskline/core';

export function int32(values: readonly number[], ...innerDims: number[]): Tensor<'int32'> {
  const inner = innerDims.reduce((product, dim) => product * dim, 1);
  return { type: 'int32', data: Int32Array.from(values), dims: [values.length / inner, ...innerDims] };
}

/** 0, then each running total. */
export function offsetsOf(lengths: readonly number[]): Tensor<'int32'> {
  let total = 0;
  return int32([0, ...lengths.map((length) => (total += length))]);
}

function formatBox(box: Box, format: BoxFormat, { width, height }: Size): Box {
  const [x1, y1, x2, y2] = format.startsWith('relative-') ? box.map((side, i) => side / (i % 2 ? height : width)) : box;
  if (format.endsWith('xyxy')) return [x1, y1, x2, y2];
  return format.endsWith('cxcywh') ? [(x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1] : [x1, y1, x2 - x1, y2 - y1];
}

function labelOf({ label, categoryId, id }: Instance, mode: BatchFormat['labels'], sample: Sample): number {
  if (mode !== 'id') return mode === 'from-one' ? label + 1 : label;
  if (typeof categoryId === 'number' && (categoryId | 0) === categoryId) return categoryId;
  const reason = `category id ${categoryId} is not an int32, so it cannot be a label; use labels index or from-one`;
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

/** All that is small: sizes, matrices, boxes, labels, keypoints and ids. */
export function labelTensors(samples: readonly Sample[], format: BatchFormat): LabelTensors {
  const instances = samples.flatMap((sample) => sample.instances);
  const sides = (sizes: readonly Size[]): number[] => sizes.flatMap(({ height, width }) => [height, width]);
  const boxes = samples.flatMap((sample) =>
    sample.instances.flatMap(({ box }) => formatBox(box, format.boxes, sample)),
  );
  const matrices = samples.flatMap(({ matrix }) => matrix);
  return {
    sizes: int32(sides(samples), 2),
    sourceSizes: int32(sides(samples.map(({ source }) => source.picture)), 2),
    toCanvas: { type: 'float64', data: Float64Array.from(matrices), dims: [samples.length, 2, 3] },
    slots: int32(samples.map(({ context }) => context.slot)),
    offsets: offsetsOf(samples.map((sample) => sample.instances.length)),
    boxes: { type: 'float32', data: Float32Array.from(boxes), dims: [instances.length, 4] },
    labels: int32(samples.flatMap((sample) => sample.instances.map((one) => labelOf(one, format.labels, sample)))),
    crowd: { type: 'uint8', data: Uint8Array.from(instances, ({ crowd }) => Number(crowd)), dims: [instances.length] },
    ...keypointTensor(samples, instances),
    imageIds: samples.map(({ source }) => source.imageId),
    annotationIds: instances.map(({ id }) => id),
  };
}
