import { transform, type Transform } from '@maskline/core';
import { drawFrom, expectBetween, expectNoOtherOptions, expectRange, optionsOf } from '@maskline/core/plugin';
import type { Range } from '@maskline/core/plugin';
import { adjust, type AdjustmentName, ADJUSTMENTS, type Step } from './adjustments.js';

/** Each is a range, or a number: how far the amount may lie from no change. Default 0. */
export interface ColorJitterOptions {
  readonly brightness?: number | Range;
  readonly contrast?: number | Range;
  readonly saturation?: number | Range;
  /** In turns, up to 0.5 either way. */
  readonly hue?: number | Range;
}

function toRange(name: AdjustmentName, option: number | Range): Range {
  const { neutral, limits } = ADJUSTMENTS[name];
  if (typeof option === 'number') {
    expectBetween('colorJitter', name, option, 0, limits[1] - neutral);
    return [Math.max(neutral - option, limits[0]), neutral + option];
  }
  expectRange('colorJitter', name, option, ...limits);
  return option;
}

/** Changes brightness, contrast, saturation and hue in random order, as torchvision's ColorJitter does. */
export function colorJitter(options: ColorJitterOptions): Transform {
  const { brightness = 0, contrast = 0, saturation = 0, hue = 0, ...unknown } = optionsOf('colorJitter', options);
  expectNoOtherOptions('colorJitter', unknown);
  const given = { brightness, contrast, saturation, hue };
  const ranges = (Object.keys(given) as AdjustmentName[]).map((name) => [name, toRange(name, given[name])] as const);
  return transform('colorJitter', (sample, random) => {
    const steps = ranges.map(([name, range]): Step => [name, drawFrom(range, random)]);
    return adjust(sample, random.shuffle(steps));
  });
}
