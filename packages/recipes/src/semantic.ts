import { type ColorOption, type SizeOption, toSize } from '@maskline/core';
import type { Range } from '@maskline/core/plugin';
import { classRatioCrop, flip, scaleJitter } from '@maskline/crop-jitter';
import { photometricDistort } from '@maskline/photometric';
import { pad, resizeShortestEdge } from '@maskline/resize-chunked';
import { defineRecipe } from './define-recipe.js';
import { MEAN_COLOR } from './normalization.js';
import { type Step, step } from './steps/step.js';

const defaults = {
  size: 512 as SizeOption,
  resize: null as number | null,
  maxSize: null as number | null,
  range: [0.5, 2] as Range,
  maxShare: 0.75,
  flip: 0.5,
  color: 0.5,
  fill: MEAN_COLOR as ColorOption,
  antialias: true,
};

/** By default ADE20K's 512 and 2048 for a crop of 512, and the same ratios for other crops. */
function baseScale({ size, resize, maxSize }: typeof defaults): { resize: number; maxSize: number } {
  const { width, height } = toSize('semantic', 'size', size);
  const shorter = resize ?? Math.min(width, height);
  return { resize: shorter, maxSize: maxSize ?? 4 * shorter };
}

function resizeFirst(options: typeof defaults): Step {
  const { resize, maxSize } = baseScale(options);
  return step(resizeShortestEdge, { size: resize, maxSize, antialias: options.antialias });
}

export default defineRecipe({
  name: 'semantic',
  version: 1,
  summary: 'Semantic segmentation: a scale from 0.5 to 2, a crop of several classes, a flip and colour',
  defaults,
  common: { classMap: true },
  train: (options) => {
    const { size, range, maxShare, color, fill } = options;
    return [
      resizeFirst(options),
      step(scaleJitter, { range }),
      step(classRatioCrop, { size, maxShare, ifSmaller: 'trim' }),
      step(flip, { probability: options.flip }),
      step(photometricDistort, { convention: 'yolact', probability: color }),
      // Last, so that padding keeps its colour, and stays right and below.
      step(pad, { size, fill }),
    ];
  },
  evaluate: (options) => [resizeFirst(options)],
  canonical: baseScale,
});
