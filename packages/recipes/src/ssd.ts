import { ssdAnchors, type SsdOptions, ssdTargets } from '@maskline/anchor-targets';
import { expectOneOf, type ColorOption, type SizeOption } from '@maskline/core';
import { flip, iouCrop, zoomOut } from '@maskline/crop-jitter';
import { photometricDistort } from '@maskline/photometric';
import { resize } from '@maskline/resize-chunked';
import { canvasOf, withoutAnchorDefaults } from './canonical.js';
import { defineRecipe } from './define-recipe.js';
import { MEAN_COLOR } from './normalization.js';
import { step } from './steps/step.js';

const NO_TARGETS: { targets: 'none' | 'torchvision' | SsdOptions } = { targets: 'none' };

const defaults = {
  size: 300 as SizeOption,
  color: 0.5,
  zoomOut: 0.5,
  flip: 0.5,
  fill: MEAN_COLOR as ColorOption,
  minVisibility: 0,
  antialias: true,
  ...NO_TARGETS,
};

export default defineRecipe({
  name: 'ssd',
  version: 1,
  summary: "torchvision's SSD: colour, zoom-out, an IoU crop, a flip, and a stretch to a square",
  defaults,
  train: ({ size, color, fill, minVisibility, antialias, ...options }) => [
    step(photometricDistort, { probability: color }),
    step(zoomOut, { probability: options.zoomOut, fill }),
    step(iouCrop, { minVisibility }),
    step(flip, { probability: options.flip }),
    step(resize, { size, antialias }),
  ],
  evaluate: ({ size, antialias }) => [step(resize, { size, antialias })],
  hooks({ targets, size }) {
    if (typeof targets === 'object') return [step(ssdTargets, targets)];
    expectOneOf('ssd', 'targets', targets, ['none', 'torchvision']);
    if (targets === 'none') return [];
    // The preset's grids are those of SSD300, and would fit no model at another size.
    expectOneOf('ssd', 'size, with targets=torchvision,', size, [300]);
    return [step(ssdTargets)];
  },
  canonical({ targets, size }, collate) {
    if (typeof targets !== 'object') return {};
    const needed = withoutAnchorDefaults(targets, (options) => ssdAnchors(canvasOf(size, collate), options));
    return { targets: Object.keys(needed).length === 0 ? ('torchvision' as const) : needed };
  },
});
