import { place, transform, translation } from '@maskline/core';
import type { Color, ColorOption, Sample, Size, SizeOption, Transform } from '@maskline/core';
import { badOption, expectInteger, expectNoOtherOptions, expectOneOf, toColor, toSize } from '@maskline/core/plugin';

export interface PadOptions {
  /** The least size of the result. A larger sample is not cut. */
  readonly size?: SizeOption;
  /** Pads each side on to a multiple of this. */
  readonly stride?: number;
  /** Pixels to add on all sides, or on each by name, before `size` and `stride` are met. */
  readonly border?: number | Partial<Record<'left' | 'top' | 'right' | 'bottom', number>>;
  /** Whether to reach `size` and `stride` on both sides, and not only right and below. Default false. */
  readonly center?: boolean;
  /** Default black. */
  readonly fill?: ColorOption;
}

/** Puts a sample on a canvas at least as large. An odd pixel goes right and below. */
export function padTo(sample: Sample, canvas: Size, center: boolean, fill: Color): Sample {
  const before = (padding: number): number => (center ? Math.floor(padding / 2) : 0);
  const shift = translation(before(canvas.width - sample.width), before(canvas.height - sample.height));
  return place(sample, shift, canvas, { fill });
}

/** Adds a border, or pads to a size or to a multiple of a stride. */
export function pad(options: PadOptions): Transform {
  const { size, stride, border, center = false, fill = 0, ...unknown } = { ...options };
  expectNoOtherOptions('pad', unknown);
  if ((size ?? stride ?? border) === undefined) throw badOption('pad', 'size, stride or border', 'given', undefined);
  const least = toSize('pad', 'size', size ?? 1);
  const step = stride ?? 1;
  expectInteger('pad', 'stride', step, 1);
  const { left, top, right, bottom } = toBorder(border ?? 0);
  expectOneOf('pad', 'center', center, [true, false]);
  const color = toColor('pad', 'fill', fill);
  const padded = (side: number, atLeast: number): number => Math.ceil(Math.max(side, atLeast) / step) * step;

  return transform('pad', (sample) => {
    const width = left + sample.width + right;
    const height = top + sample.height + bottom;
    const framed = border ? place(sample, translation(left, top), { width, height }, { fill: color }) : sample;
    return padTo(framed, { width: padded(width, least.width), height: padded(height, least.height) }, center, color);
  });
}

function toBorder(border: NonNullable<PadOptions['border']>): Record<'left' | 'top' | 'right' | 'bottom', number> {
  const named = typeof border === 'object' ? border : { left: border, top: border, right: border, bottom: border };
  const { left = 0, top = 0, right = 0, bottom = 0, ...unknown } = named;
  expectNoOtherOptions('pad', unknown);
  for (const side of [left, top, right, bottom]) expectInteger('pad', 'border', side, 0);
  return { left, top, right, bottom };
}
