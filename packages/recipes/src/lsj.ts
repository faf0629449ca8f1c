import type { ColorOption, SizeOption } from '@maskline/core';
import type { Range } from '@maskline/core/plugin';
import { boxesFromMasks, flip, randomCrop, scaleJitter } from '@maskline/crop-jitter';
import { letterbox } from '@maskline/resize-chunked';
import { defineRecipe, stepIf } from './define-recipe.js';
import { step } from './steps/step.js';

const defaults = {
  size: 1024 as SizeOption,
  range: [0.1, 2] as Range,
  flip: 0.5,
  fill: 128 as ColorOption,
  minVisibility: 0,
  boxesFromMasks: true,
  antialias: true,
};

export default defineRecipe({
  name: 'lsj',
  version: 1,
  summary: 'Large-scale jitter: a flip, a scale from 0.1 to 2, and a fixed crop',
  defaults,
  common: { masks: 'dense' },
  train: ({ size, range, fill, minVisibility, antialias, ...options }) => [
    ...stepIf('boxesFromMasks', options.boxesFromMasks, step(boxesFromMasks)),
    step(flip, { probability: options.flip }),
    step(scaleJitter, { size, range, antialias }),
    step(randomCrop, { size, fill, minVisibility }),
  ],
  evaluate: ({ size, fill, antialias }) => [step(letterbox, { size, center: false, fill, antialias })],
});
