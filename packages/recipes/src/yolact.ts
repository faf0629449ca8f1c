import { flip, iouCrop, zoomOut } from '@maskline/crop-jitter';
import { photometricDistort } from '@maskline/photometric';
import { resize } from '@maskline/resize-chunked';
import { defineRecipe } from './define-recipe.js';
import { MEAN_COLOR } from './normalization.js';

/** YOLACT's IoU test never rejects a crop, so five of its six modes are unconstrained. */
const THRESHOLDS = [1, 0, 0, 0, 0, 0];

export default defineRecipe({
  name: 'yolact',
  version: 1,
  summary: 'YOLACT: colour, zoom-out, a random crop, a flip, and a stretch to a square',
  defaults: { size: 550, color: 0.5, zoomOut: 0.5, flip: 0.5, fill: MEAN_COLOR, minVisibility: 0, antialias: false },
  common: { masks: 'dense', normalize: 'yolact' },
  train: ({ size, color, fill, minVisibility, antialias, ...options }) => [
    photometricDistort({ convention: 'yolact', probability: color }),
    zoomOut({ probability: options.zoomOut, fill }),
    iouCrop({ thresholds: THRESHOLDS, trials: 50, minVisibility }),
    flip({ probability: options.flip }),
    resize({ size, antialias }),
  ],
  evaluate: ({ size, antialias }) => [resize({ size, antialias })],
});
