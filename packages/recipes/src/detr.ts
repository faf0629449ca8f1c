import { expectBetween, withProbability } from '@maskline/core';
import { flip, randomCrop } from '@maskline/crop-jitter';
import { resizeShortestEdge } from '@maskline/resize-chunked';
import { defineRecipe, inSequence } from './define-recipe.js';

export default defineRecipe({
  name: 'detr',
  version: 1,
  summary: 'DETR: a flip, a random crop for half the images, and a random shortest edge',
  defaults: {
    size: [480, 512, 544, 576, 608, 640, 672, 704, 736, 768, 800],
    maxSize: 1333,
    flip: 0.5,
    crop: 0.5,
    sizeBeforeCrop: [400, 500, 600],
    cropSides: [384, 600] as const,
    minVisibility: 0,
    antialias: true,
  },
  train: ({ size, maxSize, crop, sizeBeforeCrop, cropSides, minVisibility, antialias, ...options }) => {
    expectBetween('detr', 'crop', crop, 0, 1);
    const resizeAndCrop = inSequence([
      resizeShortestEdge({ size: sizeBeforeCrop, rounding: 'detr', antialias }),
      randomCrop({ sideRange: cropSides, ifSmaller: 'trim', minVisibility }),
    ]);
    return [
      flip({ probability: options.flip }),
      withProbability(crop, resizeAndCrop),
      resizeShortestEdge({ size, maxSize, rounding: 'detr', antialias }),
    ];
  },
  evaluate: ({ size, maxSize, antialias }) => [
    resizeShortestEdge({ size: Math.max(...[size].flat()), maxSize, rounding: 'detr', antialias }),
  ],
});
