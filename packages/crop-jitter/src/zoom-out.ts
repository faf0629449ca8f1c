import { type ColorOption, place, type Transform, transform, translation } from '@maskline/core';
import { expectBetween, expectNoOtherOptions, expectRange, optionsOf, toColor } from '@maskline/core/plugin';

export interface ZoomOutOptions {
  /** The canvas's sides over the image's. One draw serves both. Default 1 to 4. */
  readonly range?: readonly [number, number];
  /** Default 0.5. */
  readonly probability?: number;
  /** Default black. */
  readonly fill?: ColorOption;
}

/** Puts a sample at a random position on a larger canvas, as SSD does to make small objects. */
export function zoomOut(options: ZoomOutOptions = {}): Transform {
  const { range = [1, 4], probability = 0.5, fill = 0, ...unknown } = optionsOf('zoomOut', options);
  expectNoOtherOptions('zoomOut', unknown);
  expectRange('zoomOut', 'range', range, 1, Infinity);
  expectBetween('zoomOut', 'probability', probability, 0, 1);
  const color = toColor('zoomOut', 'fill', fill);
  return transform('zoomOut', (sample, random) => {
    if (!random.chance(probability)) return sample;
    const ratio = random.between(...range);
    const width = Math.trunc(sample.width * ratio);
    const height = Math.trunc(sample.height * ratio);
    const left = Math.trunc(random.between(0, width - sample.width));
    const top = Math.trunc(random.between(0, height - sample.height));
    return place(sample, translation(left, top), { width, height }, { fill: color });
  });
}
