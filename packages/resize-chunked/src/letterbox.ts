import { type ColorOption, type SizeOption, transform, type Transform } from '@maskline/core';
import { expectInteger, expectNoOtherOptions, expectOneOf, roundHalfEven, toColor } from '@maskline/core/plugin';
import { toSize } from '@maskline/core/plugin';
import { padTo } from './pad.js';
import { type ResampleOptions, stretch } from './stretch.js';

export interface LetterboxOptions extends ResampleOptions {
  readonly size: SizeOption;
  /** Whether a smaller sample is scaled up. Default true. */
  readonly enlarge?: boolean;
  /** Whether padding goes on both sides, and not only right and below. Default true. */
  readonly center?: boolean;
  /** If given, the padding is taken modulo this, so the result may be smaller than `size`. */
  readonly stride?: number;
  /** Default grey 114. */
  readonly fill?: ColorOption;
}

/** Scales a sample to fit a size, keeping its aspect ratio, and pads the rest. */
export function letterbox(options: LetterboxOptions): Transform {
  const name = 'letterbox';
  const { size, enlarge = true, center = true, stride, fill = 114, antialias, ...unknown } = { ...options };
  expectNoOtherOptions(name, unknown);
  const target = toSize(name, 'size', size);
  expectOneOf(name, 'enlarge', enlarge, [true, false]);
  expectOneOf(name, 'center', center, [true, false]);
  expectOneOf(name, 'antialias', antialias ?? true, [true, false]);
  if (stride !== undefined) expectInteger(name, 'stride', stride, 1);
  const color = toColor(name, 'fill', fill);
  const padded = (side: number, full: number): number => (stride ? side + ((full - side) % stride) : full);

  return transform(name, (sample) => {
    const ratio = Math.min(target.width / sample.width, target.height / sample.height, enlarge ? Infinity : 1);
    const width = Math.max(roundHalfEven(sample.width * ratio), 1);
    const height = Math.max(roundHalfEven(sample.height * ratio), 1);
    const canvas = { width: padded(width, target.width), height: padded(height, target.height) };
    return padTo(stretch(sample, { width, height }, antialias), canvas, center, color);
  });
}
