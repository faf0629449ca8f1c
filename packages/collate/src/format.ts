import { type BatchFormat, MasklineError, placeOf, type Sample, type Size } from '@maskline/core';
import type { Settings } from './options.js';

function refuse(code: string, reason: string, sample: Sample): never {
  throw new MasklineError(code, reason, { stage: 'collate', ...placeOf(sample), kind: 'usage' });
}

function canvasFor(samples: readonly Sample[], { size, stride }: Settings): Size {
  if (!size) {
    const longest = (side: keyof Size): number => samples.reduce((most, sample) => Math.max(most, sample[side]), 0);
    return {
      width: Math.ceil(longest('width') / stride) * stride,
      height: Math.ceil(longest('height') / stride) * stride,
    };
  }
  const large = samples.find(({ width, height }) => width > size.width || height > size.height);
  if (!large) return size;
  const sizes = `${large.width}x${large.height} does not fit the fixed canvas of ${size.width}x${size.height}`;
  return refuse('SAMPLE_TOO_LARGE', `a sample of ${sizes}; resize or crop it first`, large);
}

export function batchFormat(samples: readonly Sample[], settings: Settings): BatchFormat {
  const { layout, boxes, labels, maskStride, dtype, deferNormalization } = settings;
  const { normalization } = samples[0];
  const odd = samples.find(
    (sample) =>
      sample.normalization !== normalization && JSON.stringify(sample.normalization) !== JSON.stringify(normalization),
  );
  if (odd) refuse('MIXED_NORMALIZATION', 'the samples of one batch must all be normalised the same way', odd);

  let normalized = normalization !== undefined && !deferNormalization;
  if (normalization && normalized && dtype === 'uint8') {
    const onlyReorders = normalization.mean.every((mean, c) => mean === 0 && normalization.std[c] === 1);
    const reason =
      "uint8 cannot hold normalised values; use `dtype: 'float32'`, leave out normalize, or set `deferNormalization`";
    if (!onlyReorders) refuse('NORMALIZED_BYTES', reason, samples[0]);
    normalized = false;
  }
  const canvas = canvasFor(samples, settings);
  const ofClassMap = settings.classMap && { ignoreLabel: settings.ignoreLabel };
  return { canvas, layout, boxes, labels, maskStride, ...ofClassMap, normalization, normalized };
}

export function imageType(format: BatchFormat, { dtype }: Settings): 'float32' | 'uint8' {
  return dtype ?? (format.normalized ? 'float32' : 'uint8');
}

export function maskSize({ canvas, maskStride }: BatchFormat): Size {
  return { width: Math.ceil(canvas.width / maskStride), height: Math.ceil(canvas.height / maskStride) };
}
