import { MasklineError, type Normalization, transform, type Transform } from '@maskline/core';
import { badOption, expectNoOtherOptions, expectOneOf } from '@maskline/core/plugin';
import { expectPlausible } from './plausibility.js';
import type { NormalizeOptions } from './statistics.js';

/** Sets the mean, std and channel order that the batch is rendered with. It comes once, after all edits to pixels. */
export function normalize(options: NormalizeOptions): Transform {
  const name = 'normalize';
  const { mean, std, scale, order = 'rgb', allowUnusual = false, ...unknown } = { ...options };
  expectNoOtherOptions(name, unknown);
  if (!isTriple(mean)) throw badOption(name, 'mean', 'three numbers', mean);
  if (!isTriple(std) || std.some((value) => value <= 0)) throw badOption(name, 'std', 'three numbers above 0', std);
  if (scale !== '0-1' && scale !== '0-255') {
    throw badOption(name, 'scale', "'0-1' or '0-255', the pixel range that mean and std describe", scale);
  }
  expectOneOf(name, 'order', order, ['rgb', 'bgr']);
  expectOneOf(name, 'allowUnusual', allowUnusual, [true, false]);
  if (!allowUnusual) expectPlausible({ mean, std, scale, order });

  const toLevels = scale === '0-1' ? 255 : 1;
  const inLevels = ([a, b, c]: Normalization['mean']): Normalization['mean'] => [
    a * toLevels,
    b * toLevels,
    c * toLevels,
  ];
  const normalization = { mean: inLevels(mean), std: inLevels(std), order };
  return transform(name, (sample) => {
    if (!sample.normalization) return { ...sample, normalization };
    const reason = 'the sample is already normalised; keep one normalize, at the end of the pipeline';
    throw new MasklineError('ALREADY_NORMALIZED', reason, { kind: 'usage' });
  });
}

function isTriple(value: unknown): boolean {
  return Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);
}
