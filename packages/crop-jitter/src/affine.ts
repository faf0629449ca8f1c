import { chain, place, rotation, scaling, transform, translation } from '@maskline/core';
import type { ColorOption, Matrix, Size, SizeOption, Transform } from '@maskline/core';
import { drawFrom, expectNoOtherOptions, expectOneOf, expectPositiveRange, expectRange } from '@maskline/core/plugin';
import { moveBox, optionsOf, toColor, toSize } from '@maskline/core/plugin';
import type { Range } from '@maskline/core/plugin';
import { visibilityFilter, type VisibilityOptions } from './visibility.js';

/** Each `[low, high]` is drawn from uniformly. Give one value twice to fix it. By default nothing moves. */
export interface AffineOptions extends VisibilityOptions {
  /** Degrees, anticlockwise. */
  readonly rotate?: Range;
  /** Degrees, from -89 to 89. Positive leans the top to the right. */
  readonly shearX?: Range;
  /** Degrees, from -89 to 89. Positive lifts the right side. */
  readonly shearY?: Range;
  /** A share of the output's width, to the right. The shift is rounded to whole pixels. */
  readonly translateX?: Range;
  /** A share of the output's height, downwards. */
  readonly translateY?: Range;
  /** The factor on both sides, or with `scaleY` on the width alone. */
  readonly scale?: Range;
  /** The height's own factor. The two then act before the shears and the turn. */
  readonly scaleY?: Range;
  /** The output's size, or `expand` for one that holds the whole turned image. Default: the input's. */
  readonly size?: SizeOption | 'expand';
  /** Default black. */
  readonly fill?: ColorOption;
  /** Whether shrinking averages. Default: as earlier transforms, at first true. */
  readonly antialias?: boolean;
}

const NONE: Range = [0, 0];

const slope = (degrees: number): number => -Math.tan((degrees * Math.PI) / 180);

/**
 * Shears, turns and scales a sample about its centre, puts that on the output's centre, and shifts it.
 * A turned box becomes the upright box around its corners; `boxesFromMasks` gives tight ones.
 */
export function affine(options: AffineOptions = {}): Transform {
  const name = 'affine';
  const { rotate = NONE, shearX = NONE, shearY = NONE, scale = [1, 1], scaleY, ...rest } = optionsOf(name, options);
  const { translateX = NONE, translateY = NONE, size, fill = 0, antialias, minVisibility, ...unknown } = rest;
  expectNoOtherOptions(name, unknown);
  expectRange(name, 'rotate', rotate, -360, 360);
  expectRange(name, 'shearX', shearX, -89, 89);
  expectRange(name, 'shearY', shearY, -89, 89);
  expectRange(name, 'translateX', translateX, -1, 1);
  expectRange(name, 'translateY', translateY, -1, 1);
  expectPositiveRange(name, 'scale', scale);
  if (scaleY !== undefined) expectPositiveRange(name, 'scaleY', scaleY);
  expectOneOf(name, 'antialias', antialias ?? true, [true, false]);
  const fixed = size === undefined || size === 'expand' ? undefined : toSize(name, 'size', size);
  const color = toColor(name, 'fill', fill);
  const keepVisible = visibilityFilter(name, minVisibility);

  return transform(name, (sample, random) => {
    const slants: Matrix[] = [
      [1, slope(drawFrom(shearX, random)), 0, 0, 1, 0],
      [1, 0, 0, slope(drawFrom(shearY, random)), 1, 0],
      rotation(drawFrom(rotate, random)),
    ];
    const factor = drawFrom(scale, random);
    const moves = scaleY ? [scaling(factor, drawFrom(scaleY, random)), ...slants] : [...slants, scaling(factor)];
    const aboutCenter = chain(translation(-sample.width / 2, -sample.height / 2), ...moves);
    const { width, height } = size === 'expand' ? sizeAround(aboutCenter, sample) : (fixed ?? sample);
    const x = width / 2 + Math.round(width * drawFrom(translateX, random));
    const y = height / 2 + Math.round(height * drawFrom(translateY, random));
    const matrix = chain(aboutCenter, translation(x, y));
    return keepVisible(place(sample, matrix, { width, height }, { fill: color, antialias }));
  });
}

function sizeAround(matrix: Matrix, { width, height }: Size): Size {
  const [x1, y1, x2, y2] = moveBox(matrix, [0, 0, width, height]);
  // Float error must not add a pixel.
  const whole = (side: number): number => Math.max(Math.ceil(side - 1e-6), 1);
  return { width: whole(x2 - x1), height: whole(y2 - y1) };
}
