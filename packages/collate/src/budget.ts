import { type BatchFormat, MasklineError, placeOf, type Sample } from '@maskline/core';
import { imageType, maskSize } from './format.js';
import type { Settings } from './options.js';

const mebibytes = (bytes: number): string => `${Number((bytes / 2 ** 20).toPrecision(4))} MiB`;

/** Refuses a batch that is too large, before any of it is allocated. */
export function checkBudget(samples: readonly Sample[], format: BatchFormat, settings: Settings): void {
  const { canvas } = format;
  const { width, height } = maskSize(format);
  const instances = samples.reduce((sum, sample) => sum + sample.instances.length, 0);
  const valueBytes = imageType(format, settings) === 'float32' ? 4 : 1;
  const imageBytes = samples.length * 3 * canvas.width * canvas.height * valueBytes;
  const maskBytes = instances * height * { none: 0, rle: 0, bits: Math.ceil(width / 8), dense: width }[settings.masks];
  const actual = imageBytes + maskBytes;
  if (actual <= settings.maxBytes) return;

  const byMasks = maskBytes > imageBytes;
  const weight = (sample: Sample): number => (byMasks ? sample.instances.length : sample.width * sample.height);
  const heaviest = samples.reduce((most, sample) => (weight(sample) > weight(most) ? sample : most));
  const [cause, remedy] = byMasks
    ? [`${instances} masks of ${width}x${height}`, 'masks as rle or bits, a maskStride']
    : [`${samples.length} images of ${canvas.width}x${canvas.height}`, 'a resize, dtype uint8'];
  const reason =
    `a batch with ${cause} takes ${mebibytes(actual)}, past the limit of ${mebibytes(settings.maxBytes)}; ` +
    `use ${remedy}, a smaller batch, or a higher maxBytes`;
  const details = { stage: 'collate', ...placeOf(heaviest), expected: settings.maxBytes, actual };
  throw new MasklineError('BATCH_TOO_LARGE', reason, { ...details, kind: 'run' });
}
