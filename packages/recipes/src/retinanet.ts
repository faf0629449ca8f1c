import { retinaNetAnchors, type RetinaNetOptions, retinaNetTargets } from '@maskline/anchor-targets';
import { expectOneOf } from '@maskline/core';
import { flip, randomCrop, scaleJitter } from '@maskline/crop-jitter';
import { letterbox } from '@maskline/resize-chunked';
import { canvasOf, withoutAnchorDefaults } from './canonical.js';
import { defineRecipe } from './define-recipe.js';

const NO_TARGETS: { targets: 'none' | RetinaNetOptions['convention'] | RetinaNetOptions } = { targets: 'none' };

export default defineRecipe({
  name: 'retinanet',
  version: 1,
  summary: "KerasCV's RetinaNet: a flip, a scale from 0.75 to 1.3, and a fixed crop",
  defaults: {
    size: 640,
    range: [0.75, 1.3] as const,
    flip: 0.5,
    fill: 0,
    minVisibility: 0,
    antialias: true,
    ...NO_TARGETS,
  },
  train: ({ size, range, flip: probability, fill, minVisibility, antialias }) => [
    flip({ probability }),
    scaleJitter({ size, range, antialias }),
    randomCrop({ size, fill, minVisibility }),
  ],
  evaluate: ({ size, fill, antialias }) => [letterbox({ size, center: false, fill, antialias })],
  hooks({ targets }) {
    if (typeof targets === 'object') return [retinaNetTargets(targets)];
    expectOneOf('retinanet', 'targets', targets, ['none', 'keras-cv', 'torchvision']);
    return targets === 'none' ? [] : [retinaNetTargets({ convention: targets })];
  },
  canonical({ targets, size }, collate) {
    if (typeof targets !== 'object') return {};
    const needed = withoutAnchorDefaults(targets, (options) => retinaNetAnchors(canvasOf(size, collate), options));
    return { targets: Object.keys(needed).length === 1 ? needed.convention : needed };
  },
});
