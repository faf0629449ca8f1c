import { type BatchFormat, MasklineError, placeOf, type Sample } from '@maskline/core';
import { type BatchCost, describeBytes } from '@maskline/core/engine';
import { imageType, maskSize } from './format.js';
import { optionalBytes } from './optional-tensors.js';
import type { Settings } from './options.js';

/** Of the images, the masks and the maps, which are all but the whole. */
export function batchCost(samples: readonly Sample[], format: BatchFormat, settings: Settings): BatchCost {
  const { canvas } = format;
  const { width, height } = maskSize(format);
  const instances = samples.reduce((sum, sample) => sum + sample.instances.length, 0);
  const valueBytes = imageType(format, settings) === 'float32' ? 4 : 1;
  const imageBytes = samples.length * 3 * canvas.width * canvas.height * valueBytes;
  const maskBytes = instances * height * { none: 0, rle: 0, bits: Math.ceil(width / 8), dense: width }[settings.masks];

  const byMasks = maskBytes > imageBytes;
  const weight = (sample: Sample): number => (byMasks ? sample.instances.length : sample.width * sample.height);
  const heaviest = samples.reduce((most, sample) => (weight(sample) > weight(most) ? sample : most));
  const [cause, remedy] = byMasks
    ? [`${instances} masks of ${width}x${height}`, "`masks: 'rle'` or `masks: 'bits'`, a `maskStride`"]
    : [`${samples.length} images of ${canvas.width}x${canvas.height}`, "a resize, `dtype: 'uint8'`"];
  return {
    bytes: imageBytes + maskBytes + optionalBytes(samples, format, settings),
    cause,
    remedy,
    place: placeOf(heaviest),
  };
}

/** Refuses a batch that is too large, before any of it is allocated. */
export function checkBudget({ bytes, cause, remedy, place }: BatchCost, maxBytes: number): void {
  if (bytes <= maxBytes) return;
  const reason =
    `a batch with ${cause} takes ${describeBytes(bytes)}, past the limit of ${describeBytes(maxBytes)}; ` +
    `use ${remedy}, a smaller batch, or a higher \`maxBytes\``;
  const details = { stage: 'collate', ...place, expected: maxBytes, actual: bytes };
  throw new MasklineError('BATCH_TOO_LARGE', reason, { ...details, kind: 'run' });
}
