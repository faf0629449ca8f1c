import { type GroupLayer, transform, type Transform } from '@maskline/core';
import { canvasOutline, expectBetween, expectNoOtherOptions, optionsOf } from '@maskline/core/plugin';
import { drawBeta } from './beta.js';
import { combine, placeBare, scaleToFit } from './compose.js';
import { partnerDrawer, type PartnerOptions } from './partner.js';

export interface MixupOptions extends PartnerOptions {
  /** The partner's weight is drawn from Beta(alpha, alpha): the larger, the nearer a half. Default 32. */
  readonly alpha?: number;
}

/**
 * Blends a partner over a sample, and keeps the instances of both, whole.
 * A partner of another size is scaled to fit, at the top left; the rest of the sample is not blended.
 */
export function mixup(options: MixupOptions = {}): Transform {
  const { alpha = 32, partner, partners, ...unknown } = optionsOf('mixup', options);
  expectNoOtherOptions('mixup', unknown);
  expectBetween('mixup', 'alpha', alpha, 0.01, 1e6);
  const drawPartner = partnerDrawer('mixup', { partner, partners });

  return transform('mixup', async (sample, random) => {
    const opacity = drawBeta(alpha, random);
    const drawn = await drawPartner(sample, random);
    if (!drawn) return sample;
    const fitted = scaleToFit(drawn, sample);
    const over = placeBare(fitted, 0, 0, sample);
    const blend: GroupLayer = { kind: 'group', layers: over.layers, clip: canvasOutline(fitted), colors: [], opacity };
    return combine([sample, over], [...sample.layers, blend]);
  });
}
