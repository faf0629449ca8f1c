import { retinaNetAnchors, type RetinaNetOptions, retinaNetTargets } from '@maskline/anchor-targets';
import { expectOneOf, type ColorOption, type SizeOption } from '@maskline/core';
import type { Range } from '@maskline/core/plugin';
import { flip, randomCrop, scaleJitter } from '@maskline/crop-jitter';
import { letterbox } from '@maskline/resize-chunked';
import { canvasOf, withoutAnchorDefaults } from './canonical.js';
import { defineRecipe } from './define-recipe.js';
import { step } from './steps/step.js';

const NO_TARGETS: { targets: 'none' | RetinaNetOptions['convention'] | RetinaNetOptions } = { targets: 'none' };

const defaults = {
  size: 640 as SizeOption,
  range: [0.75, 1.3] as Range,
  flip: 0.5,
  fill: 0 as ColorOption,
  minVisibility: 0,
  antialias: true,
  ...NO_TARGETS,
};

export default defineRecipe({
  name: 'retinanet',
  version: 1,
  summary: "KerasCV's RetinaNet: a flip, a scale from 0.75 to 1.3, and a fixed crop",
  defaults,
  train: ({ size, range, flip: probability, fill, minVisibility, antialias }) => [
    step(flip, { probability }),
    step(scaleJitter, { size, range, antialias }),
    step(randomCrop, { size, fill, minVisibility }),
  ],
  evaluate: ({ size, fill, antialias }) => [step(letterbox, { size, center: false, fill, antialias })],
  hooks({ targets }) {
    if (typeof targets === 'object') return [step(retinaNetTargets, targets)];
    expectOneOf('retinanet', 'targets', targets, ['none', 'keras-cv', 'torchvision']);
    return targets === 'none' ? [] : [step(retinaNetTargets, { convention: targets })];
  },
  canonical({ targets, size }, collate) {
    if (typeof targets !== 'object') return {};
    const needed = withoutAnchorDefaults(targets, (options) => retinaNetAnchors(canvasOf(size, collate), options));
    return { targets: Object.keys(needed).length === 1 ? needed.convention : needed };
  },
});
