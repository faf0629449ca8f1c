import { badOption, type Color } from '@maskline/core';
import { DETECTRON2, IMAGENET, MINUS_ONE_TO_ONE, normalize, YOLACT, ZERO_TO_ONE } from '@maskline/normalize';
import type { NormalizeOptions } from '@maskline/normalize';
import { dequal } from 'dequal';
import { type Step, step } from './steps/step.js';

const PRESETS = {
  imagenet: IMAGENET,
  'zero-to-one': ZERO_TO_ONE,
  'minus-one-to-one': MINUS_ONE_TO_ONE,
  detectron2: DETECTRON2,
  yolact: YOLACT,
};

export type NormalizationChoice = keyof typeof PRESETS | 'none' | NormalizeOptions;

/** Padding of this colour is near 0 after ImageNet's normalisation. */
export const MEAN_COLOR: Color = [123, 117, 104];

export function normalizeSteps(choice: NormalizationChoice): Step[] {
  if (choice === 'none') return [];
  if (typeof choice === 'object') return [step(normalize, choice)];
  if (Object.hasOwn(PRESETS, choice)) return [step(normalize, PRESETS[choice])];
  const expected = `none, ${Object.keys(PRESETS).join(', ')}, or { "mean", "std", "scale" }`;
  throw badOption('recipe', 'normalize', expected, choice);
}

/** A preset's name if the statistics are that preset's, or else the statistics in levels. */
export function canonicalNormalization(choice: NormalizationChoice): NormalizationChoice {
  if (typeof choice !== 'object') return choice;
  const levels = inLevels(choice);
  const names = Object.keys(PRESETS) as (keyof typeof PRESETS)[];
  return names.find((name) => dequal(inLevels(PRESETS[name]), levels)) ?? levels;
}

function inLevels({ mean, std, scale, order = 'rgb' }: NormalizeOptions): NormalizeOptions {
  const factor = scale === '0-1' ? 255 : 1;
  const scaled = ([a, b, c]: Color): Color => [a * factor, b * factor, c * factor];
  return { mean: scaled(mean), std: scaled(std), scale: '0-255', order };
}
