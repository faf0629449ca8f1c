import { boxesFromMasks, flip, randomCrop, scaleJitter } from '@maskline/crop-jitter';
import { letterbox } from '@maskline/resize-chunked';
import { defineRecipe, stepIf } from './define-recipe.js';

export default defineRecipe({
  name: 'lsj',
  version: 1,
  summary: 'Large-scale jitter: a flip, a scale from 0.1 to 2, and a fixed crop',
  defaults: {
    size: 1024,
    range: [0.1, 2] as const,
    flip: 0.5,
    fill: 128,
    minVisibility: 0,
    boxesFromMasks: true,
    antialias: true,
  },
  common: { masks: 'dense' },
  train: ({ size, range, fill, minVisibility, antialias, ...options }) => [
    ...stepIf('boxesFromMasks', options.boxesFromMasks, boxesFromMasks()),
    flip({ probability: options.flip }),
    scaleJitter({ size, range, antialias }),
    randomCrop({ size, fill, minVisibility }),
  ],
  evaluate: ({ size, fill, antialias }) => [letterbox({ size, center: false, fill, antialias })],
});
