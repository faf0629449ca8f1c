import { expectBetween } from '@maskline/core';
import type { Range } from '@maskline/core/plugin';
import { flip, randomCrop } from '@maskline/crop-jitter';
import { resizeShortestEdge } from '@maskline/resize-chunked';
import { defineRecipe } from './define-recipe.js';
import { withProbability } from './steps/combinators.js';
import { step } from './steps/step.js';

export default defineRecipe({
  name: 'detr',
  version: 1,
  summary: 'DETR: a flip, a random crop for half the images, and a random shortest edge',
  defaults: {
    size: [480, 512, 544, 576, 608, 640, 672, 704, 736, 768, 800] as number | readonly number[],
    maxSize: 1333,
    flip: 0.5,
    crop: 0.5,
    sizeBeforeCrop: [400, 500, 600] as number | readonly number[],
    cropSides: [384, 600] as Range,
    minVisibility: 0,
    antialias: true,
  },
  train: ({ size, maxSize, crop, sizeBeforeCrop, cropSides, minVisibility, antialias, ...options }) => {
    expectBetween('detr', 'crop', crop, 0, 1);
    const resizeAndCrop = [
      step(resizeShortestEdge, { size: sizeBeforeCrop, rounding: 'detr', antialias }),
      step(randomCrop, { sideRange: cropSides, ifSmaller: 'trim', minVisibility }),
    ];
    return [
      step(flip, { probability: options.flip }),
      step(withProbability, { probability: crop, steps: resizeAndCrop }),
      step(resizeShortestEdge, { size, maxSize, rounding: 'detr', antialias }),
    ];
  },
  evaluate: ({ size, maxSize, antialias }) => [
    step(resizeShortestEdge, { size: Math.max(...[size].flat()), maxSize, rounding: 'detr', antialias }),
  ],
});
