import { type BatchData, MasklineError, type RawPicture } from '@maskline/core';
import { expectInteger } from '@maskline/core/plugin';

/** One image of a batch as 8-bit RGB, without the batch's padding, whatever its layout, type and channel order. */
export function denormalize(batch: Pick<BatchData, 'images' | 'sizes' | 'format'>, index: number): RawPicture {
  const { images, sizes } = batch;
  const { canvas, layout, normalization, normalized } = batch.format;
  expectInteger('denormalize', 'index', index, 0, images.dims[0] - 1);
  if (images.data.length === 0) {
    const reason = 'the batch has been released; read its images before calling release()';
    throw new MasklineError('BATCH_RELEASED', reason, { stage: 'denormalize', kind: 'usage' });
  }
  const [height, width] = sizes.data.subarray(2 * index);
  const plane = canvas.width * canvas.height;
  const [channelStep, pixelStep] = layout === 'chw' ? [plane, 1] : [1, 3];
  const applied = normalized ? normalization : undefined;

  const levels = new Uint8ClampedArray(width * height * 3);
  for (let channel = 0; channel < 3; channel++) {
    const mean = applied?.mean[channel] ?? 0;
    const std = applied?.std[channel] ?? 1;
    const start = index * 3 * plane + channel * channelStep;
    let target = normalization?.order === 'bgr' ? 2 - channel : channel;
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++, target += 3) {
        levels[target] = images.data[start + (y * canvas.width + x) * pixelStep] * std + mean;
      }
    }
  }
  return { kind: 'raw', width, height, data: new Uint8Array(levels.buffer) };
}
