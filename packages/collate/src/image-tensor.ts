import type { Allocate, BatchData, BatchFormat, Sample } from '@maskline/core';
import { type DecodeSampleOptions, renderInto } from '@maskline/pixels';

export async function imageTensor(
  samples: readonly Sample[],
  format: BatchFormat,
  type: 'float32' | 'uint8',
  allocate: Allocate,
  decoding: DecodeSampleOptions,
): Promise<BatchData['images']> {
  const { canvas, layout, normalization, normalized } = format;
  const values = 3 * canvas.width * canvas.height;
  const total = samples.length * values;
  const bytes = allocate('images', type === 'float32' ? 4 * total : total, false);
  const dims = [samples.length, ...(layout === 'chw' ? [3] : []), canvas.height, canvas.width];
  if (layout === 'hwc') dims.push(3);
  const images: BatchData['images'] =
    type === 'float32'
      ? { type, data: new Float32Array(bytes.buffer, bytes.byteOffset, total), dims }
      : { type, data: bytes, dims };
  const { width, height } = canvas;
  const { mean, std } = (normalized && normalization) || {};
  for (const [index, sample] of samples.entries()) {
    const data = images.data.subarray(index * values, (index + 1) * values);
    await renderInto(sample, { data, width, height, layout, order: normalization?.order, mean, std }, decoding);
  }
  return images;
}
