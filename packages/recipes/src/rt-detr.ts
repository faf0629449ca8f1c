import { type ColorOption, expectBetween, expectInteger } from '@maskline/core';
import { expectRange, type Range } from '@maskline/core/plugin';
import { filterBoxes, flip, iouCrop, zoomOut } from '@maskline/crop-jitter';
import { photometricDistort } from '@maskline/photometric';
import { resize, resizePerBatch } from '@maskline/resize-chunked';
import { defineRecipe } from './define-recipe.js';
import { inEpochs, withProbability } from './steps/combinators.js';
import { step } from './steps/step.js';

/** The stride of the model's coarsest level. */
const SIDE_STEP = 32;

/** The multiples of 32 within `range` times `size`, and `size` itself three times. */
function sidesToDraw(size: number, range: Range): number[] {
  expectInteger('rt-detr', 'size', size, 1, 16_384);
  expectRange('rt-detr', 'range', range, 0, 16);
  const sides = [size, size, size];
  const first = Math.max(Math.ceil((size * range[0]) / SIDE_STEP), 1) * SIDE_STEP;
  for (let side = first; side <= size * range[1]; side += SIDE_STEP) if (side !== size) sides.push(side);
  return sides.sort((a, b) => a - b);
}

const defaults = {
  size: 640,
  range: [0.75, 1.25] as Range,
  plainFrom: 71,
  color: 0.5,
  zoomOut: 0.5,
  crop: 0.8,
  flip: 0.5,
  fill: 0 as ColorOption,
  minVisibility: 0,
  antialias: true,
};

export default defineRecipe({
  name: 'rt-detr',
  version: 1,
  summary: 'RT-DETR: colour, zoom-out, an IoU crop, a flip, a size for each batch, and plain last epochs',
  defaults,
  common: { normalize: 'zero-to-one' },
  train: ({ size, range, plainFrom, color, crop, fill, minVisibility, antialias, ...options }) => {
    expectInteger('rt-detr', 'plainFrom', plainFrom, 0);
    expectBetween('rt-detr', 'crop', crop, 0, 1);
    const distortions = [
      step(photometricDistort, { probability: color }),
      step(zoomOut, { probability: options.zoomOut, fill }),
      step(withProbability, { probability: crop, steps: [step(iouCrop, { minVisibility })] }),
    ];
    const drawnSize = step(resizePerBatch, { sizes: sidesToDraw(size, range), antialias });
    return [
      step(inEpochs, { stop: plainFrom, steps: [...distortions, drawnSize] }),
      step(inEpochs, { start: plainFrom, steps: [step(resize, { size, antialias })] }),
      step(flip, { probability: options.flip }),
      step(filterBoxes, { minSide: 1 }),
    ];
  },
  evaluate: ({ size, antialias }) => [step(resize, { size, antialias })],
});
