import { type SizeOption, transform, type Transform } from '@maskline/core';
import { expectNoOtherOptions, expectOneOf, toSize } from '@maskline/core/plugin';
import { type ResampleOptions, stretch } from './stretch.js';

export interface ResizeOptions extends ResampleOptions {
  readonly size: SizeOption;
}

/** Stretches a sample to an exact size. */
export function resize(options: ResizeOptions): Transform {
  const { size, antialias, ...unknown } = { ...options };
  expectNoOtherOptions('resize', unknown);
  const target = toSize('resize', 'size', size);
  expectOneOf('resize', 'antialias', antialias ?? true, [true, false]);
  return transform('resize', (sample) => stretch(sample, target, antialias));
}
