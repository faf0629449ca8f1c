import { type BatchData, expectInteger, MasklineError, type Tensor } from '@maskline/core';

/** A batch's instances by image, M to each. */
export interface PaddedInstances {
  /** [B]: how many of each image's rows are real. */
  readonly counts: Tensor<'int32'>;
  /** [B,M,4], padded with -1. */
  readonly boxes: Tensor<'float32'>;
  /** [B,M,5], padded with -1. */
  readonly rotatedBoxes?: Tensor<'float32'>;
  /** [B,M], padded with -1. */
  readonly labels: Tensor<'int32'>;
  /** [B,M]. This and the following are padded with 0. */
  readonly crowd: Tensor<'uint8'>;
  readonly stuff?: Tensor<'uint8'>;
  readonly masks?: Tensor<'uint8'>;
  readonly maskBits?: Tensor<'uint8'>;
  readonly keypoints?: Tensor<'float32'>;
}

const ARRAYS = { float32: Float32Array, int32: Int32Array, uint8: Uint8Array };

/**
 * Copies a batch's instances into fixed shapes, for models that need them.
 * `count` defaults to the most in one image. An image with more is an error, so that no label is lost unseen.
 */
export function padInstances(batch: BatchData, count?: number): PaddedInstances {
  const offsets = batch.offsets.data;
  const counts = offsets.slice(1).map((end, image) => end - offsets[image]);
  const most = Math.max(...counts);
  const rows = count ?? most;
  expectInteger('padInstances', 'count', rows, 0);
  if (most > rows) {
    const details = { stage: 'padInstances', imageId: batch.imageIds[counts.indexOf(most)], expected: rows };
    const reason = `an image has ${most} instances, more than the ${rows} rows asked for; raise the count`;
    throw new MasklineError('TOO_MANY_INSTANCES', reason, { ...details, actual: most, kind: 'usage' });
  }

  function pad<T extends Tensor<keyof typeof ARRAYS>>(tensor: T, filler: number): T {
    const inner = tensor.dims.slice(1);
    const width = inner.reduce((product, dim) => product * dim, 1);
    const data = new ARRAYS[tensor.type](counts.length * rows * width);
    if (filler !== 0) data.fill(filler);
    counts.forEach((_, image) => {
      data.set(tensor.data.subarray(offsets[image] * width, offsets[image + 1] * width), image * rows * width);
    });
    return { ...tensor, data, dims: [counts.length, rows, ...inner] };
  }

  const { masks, maskBits, keypoints } = batch;
  if ([batch.boxes, masks, maskBits].some((tensor) => tensor?.dims[0] && tensor.data.length === 0)) {
    throw new MasklineError('RELEASED', 'the batch has been released', { stage: 'padInstances', kind: 'usage' });
  }
  return {
    counts: { type: 'int32', data: counts, dims: [counts.length] },
    boxes: pad(batch.boxes, -1),
    ...(batch.rotatedBoxes && { rotatedBoxes: pad(batch.rotatedBoxes, -1) }),
    labels: pad(batch.labels, -1),
    crowd: pad(batch.crowd, 0),
    ...(batch.stuff && { stuff: pad(batch.stuff, 0) }),
    ...(masks && { masks: pad(masks, 0) }),
    ...(maskBits && { maskBits: pad(maskBits, 0) }),
    ...(keypoints && { keypoints: pad(keypoints, 0) }),
  };
}
