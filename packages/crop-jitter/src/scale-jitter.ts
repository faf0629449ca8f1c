import { place, scaling, type SizeOption, type Transform, transform } from '@maskline/core';
import { drawFrom, expectNoOtherOptions, expectOneOf, expectPositiveRange, optionsOf } from '@maskline/core/plugin';
import { roundHalfEven, toSize } from '@maskline/core/plugin';

export interface ScaleJitterOptions {
  /** At a factor of 1 the sample just fits this size. Without it, the factor multiplies the sample's own size. */
  readonly size?: SizeOption;
  /** The factor is drawn from this. Default 0.1 to 2. */
  readonly range?: readonly [number, number];
  /** Sides are rounded (`detectron2`, the default) or truncated (`torchvision`). */
  readonly rounding?: 'detectron2' | 'torchvision';
  /** Whether shrinking averages. Default: as earlier transforms, at first true. */
  readonly antialias?: boolean;
}

/** Scales a sample by a random factor, keeping its aspect ratio. Follow it with `randomCrop` for a fixed size. */
export function scaleJitter(options: ScaleJitterOptions = {}): Transform {
  const name = 'scaleJitter';
  const { size, range = [0.1, 2], rounding = 'detectron2', antialias, ...unknown } = optionsOf(name, options);
  expectNoOtherOptions(name, unknown);
  const target = size === undefined ? undefined : toSize(name, 'size', size);
  expectPositiveRange(name, 'range', range);
  expectOneOf(name, 'rounding', rounding, ['detectron2', 'torchvision']);
  expectOneOf(name, 'antialias', antialias ?? true, [true, false]);
  const round = rounding === 'detectron2' ? roundHalfEven : Math.trunc;

  return transform(name, (sample, random) => {
    const fit = target ? Math.min(target.width / sample.width, target.height / sample.height) : 1;
    const ratio = fit * drawFrom(range, random);
    const width = Math.max(round(sample.width * ratio), 1);
    const height = Math.max(round(sample.height * ratio), 1);
    return place(sample, scaling(width / sample.width, height / sample.height), { width, height }, { antialias });
  });
}
