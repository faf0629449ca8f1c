import { type SizeOption, toSize } from '@maskline/core';
import { centerCrop, multiCrop } from '@maskline/crop-jitter';
import { resizeShortestEdge } from '@maskline/resize-chunked';
import { defineRecipe } from './define-recipe.js';
import { type Step, step } from './steps/step.js';

const defaults = {
  count: 16,
  size: 224 as SizeOption,
  resize: null as number | null,
  minVisibility: 0,
  antialias: true,
};

/** By default the usual 256 for a crop of 224, and the same ratio for other crops. */
function shortestEdge({ size, resize }: typeof defaults): number {
  const { width, height } = toSize('multi-crop', 'size', size);
  return resize ?? Math.round((Math.max(width, height) * 256) / 224);
}

const resizeFirst = (options: typeof defaults): Step =>
  step(resizeShortestEdge, { size: shortestEdge(options), antialias: options.antialias });

export default defineRecipe({
  name: 'multi-crop',
  version: 1,
  summary: 'Many different crops of each image, from one decode',
  defaults,
  train: (options) => {
    const { count, size, minVisibility } = options;
    return [resizeFirst(options), step(multiCrop, { count, size, minVisibility })];
  },
  evaluate: (options) => [resizeFirst(options), step(centerCrop, { size: options.size })],
  canonical: (options) => ({ resize: shortestEdge(options) }),
});
