import { changeColors, type Sample, transform, type Transform } from '@maskline/core';
import { drawFrom, expectNoOtherOptions, expectNotNormalized, expectRange, optionsOf } from '@maskline/core/plugin';
import type { Range } from '@maskline/core/plugin';
import { changeHsv, scaleFromGray, scaleLevels } from './color-changes.js';
import { meanGray } from './mean-gray.js';

/** Past this, a gain turns every level above 0 white. */
const MAX_GAIN = 255;

interface Adjustment {
  /** The amount that changes nothing. */
  readonly neutral: number;
  readonly limits: Range;
  /** The default range, which is SSD's. */
  readonly usual: Range;
  apply(sample: Sample, amount: number): Sample | Promise<Sample>;
}

export type AdjustmentName = 'brightness' | 'contrast' | 'saturation' | 'hue';

/** torchvision's four colour adjustments. */
export const ADJUSTMENTS: Readonly<Record<AdjustmentName, Adjustment>> = {
  brightness: {
    neutral: 1,
    limits: [0, MAX_GAIN],
    usual: [0.875, 1.125],
    apply: (sample, gain) => changeColors(sample, scaleLevels(gain)),
  },
  contrast: {
    neutral: 1,
    limits: [0, MAX_GAIN],
    usual: [0.5, 1.5],
    apply: async (sample, gain) => changeColors(sample, scaleLevels(gain, (1 - gain) * (await meanGray(sample)))),
  },
  saturation: {
    neutral: 1,
    limits: [0, MAX_GAIN],
    usual: [0.5, 1.5],
    apply: (sample, gain) => changeColors(sample, scaleFromGray(gain)),
  },
  hue: {
    neutral: 0,
    limits: [-0.5, 0.5],
    usual: [-0.05, 0.05],
    apply: (sample, turns) => changeColors(sample, changeHsv(turns)),
  },
};

export type Step = readonly [name: AdjustmentName, amount: number];

/** Makes the adjustments in order. A neutral one costs nothing. */
export async function adjust(sample: Sample, steps: readonly Step[]): Promise<Sample> {
  expectNotNormalized(sample);
  for (const [name, amount] of steps) {
    if (amount !== ADJUSTMENTS[name].neutral) sample = await ADJUSTMENTS[name].apply(sample, amount);
  }
  return sample;
}

export interface RangeOptions {
  /** Each sample's amount is uniform in this range. */
  readonly range?: Range;
}

function adjustment(name: AdjustmentName, options: RangeOptions): Transform {
  const { range = ADJUSTMENTS[name].usual, ...unknown } = optionsOf(name, options);
  expectNoOtherOptions(name, unknown);
  expectRange(name, 'range', range, ...ADJUSTMENTS[name].limits);
  return transform(name, (sample, random) => ADJUSTMENTS[name].apply(sample, drawFrom(range, random)));
}

/** Multiplies every level. Default range 0.875 to 1.125. */
export const brightness = (options: RangeOptions = {}): Transform => adjustment('brightness', options);

/** Scales each level's distance from the image's mean grey, which takes a decode. Default range 0.5 to 1.5. */
export const contrast = (options: RangeOptions = {}): Transform => adjustment('contrast', options);

/** Scales each pixel's distance from its own grey. Default range 0.5 to 1.5. */
export const saturation = (options: RangeOptions = {}): Transform => adjustment('saturation', options);

/** Shifts the hue, in turns from -0.5 to 0.5. Default range -0.05 to 0.05. */
export const hue = (options: RangeOptions = {}): Transform => adjustment('hue', options);
