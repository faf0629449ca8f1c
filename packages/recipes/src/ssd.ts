import { ssdAnchors, type SsdOptions, ssdTargets } from '@maskline/anchor-targets';
import { expectOneOf } from '@maskline/core';
import { flip, iouCrop, zoomOut } from '@maskline/crop-jitter';
import { photometricDistort } from '@maskline/photometric';
import { resize } from '@maskline/resize-chunked';
import { canvasOf, withoutAnchorDefaults } from './canonical.js';
import { defineRecipe } from './define-recipe.js';
import { MEAN_COLOR } from './normalization.js';

const NO_TARGETS: { targets: 'none' | 'torchvision' | SsdOptions } = { targets: 'none' };

export default defineRecipe({
  name: 'ssd',
  version: 1,
  summary: "torchvision's SSD: colour, zoom-out, an IoU crop, a flip, and a stretch to a square",
  defaults: {
    size: 300,
    color: 0.5,
    zoomOut: 0.5,
    flip: 0.5,
    fill: MEAN_COLOR,
    minVisibility: 0,
    antialias: true,
    ...NO_TARGETS,
  },
  train: ({ size, color, fill, minVisibility, antialias, ...options }) => [
    photometricDistort({ probability: color }),
    zoomOut({ probability: options.zoomOut, fill }),
    iouCrop({ minVisibility }),
    flip({ probability: options.flip }),
    resize({ size, antialias }),
  ],
  evaluate: ({ size, antialias }) => [resize({ size, antialias })],
  hooks({ targets, size }) {
    if (typeof targets === 'object') return [ssdTargets(targets)];
    expectOneOf('ssd', 'targets', targets, ['none', 'torchvision']);
    if (targets === 'none') return [];
    // The preset's grids are those of SSD300, and would fit no model at another size.
    expectOneOf('ssd', 'size, with targets=torchvision,', size, [300]);
    return [ssdTargets()];
  },
  canonical({ targets, size }, collate) {
    if (typeof targets !== 'object') return {};
    const needed = withoutAnchorDefaults(targets, (options) => ssdAnchors(canvasOf(size, collate), options));
    return { targets: Object.keys(needed).length === 0 ? ('torchvision' as const) : needed };
  },
});
