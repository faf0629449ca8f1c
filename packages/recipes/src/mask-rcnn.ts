import { flip } from '@maskline/crop-jitter';
import { resizeShortestEdge } from '@maskline/resize-chunked';
import { defineRecipe } from './define-recipe.js';
import { step } from './steps/step.js';

export default defineRecipe({
  name: 'mask-rcnn',
  version: 1,
  summary: "detectron2's Mask R-CNN: a random shortest edge and a flip",
  defaults: {
    size: [640, 672, 704, 736, 768, 800] as number | readonly number[],
    maxSize: 1333,
    flip: 0.5,
    antialias: true,
  },
  common: { masks: 'dense', stride: 32, groupByAspect: true },
  train: ({ size, maxSize, flip: probability, antialias }) => [
    step(resizeShortestEdge, { size, maxSize, antialias }),
    step(flip, { probability }),
  ],
  evaluate: ({ size, maxSize, antialias }) => [
    step(resizeShortestEdge, { size: Math.max(...[size].flat()), maxSize, antialias }),
  ],
});
