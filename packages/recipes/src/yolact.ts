import type { ColorOption, SizeOption } from '@maskline/core';
import { flip, iouCrop, zoomOut } from '@maskline/crop-jitter';
import { photometricDistort } from '@maskline/photometric';
import { resize } from '@maskline/resize-chunked';
import { defineRecipe } from './define-recipe.js';
import { MEAN_COLOR } from './normalization.js';
import { step } from './steps/step.js';

/** YOLACT's IoU test never rejects a crop, so five of its six modes are unconstrained. */
const THRESHOLDS = [1, 0, 0, 0, 0, 0];

const defaults = {
  size: 550 as SizeOption,
  color: 0.5,
  zoomOut: 0.5,
  flip: 0.5,
  fill: MEAN_COLOR as ColorOption,
  minVisibility: 0,
  antialias: false,
};

export default defineRecipe({
  name: 'yolact',
  version: 1,
  summary: 'YOLACT: colour, zoom-out, a random crop, a flip, and a stretch to a square',
  defaults,
  common: { masks: 'dense', normalize: 'yolact' },
  train: ({ size, color, fill, minVisibility, antialias, ...options }) => [
    step(photometricDistort, { convention: 'yolact', probability: color }),
    step(zoomOut, { probability: options.zoomOut, fill }),
    step(iouCrop, { thresholds: THRESHOLDS, trials: 50, minVisibility }),
    step(flip, { probability: options.flip }),
    step(resize, { size, antialias }),
  ],
  evaluate: ({ size, antialias }) => [step(resize, { size, antialias })],
});
