import { type Box, type Random, settle, type Size, transform, type Transform } from '@maskline/core';
import { expectNoOtherOptions, isVoid, occlude, optionsOf } from '@maskline/core/plugin';
import { combine, placeBare, scaleToFit } from './compose.js';
import { shareCovered } from './overlap.js';
import { partnerDrawer, type PartnerOptions } from './partner.js';

export type CutmixOptions = PartnerOptions;

/** The rectangles that are drawn in search of a free one. */
const TRIALS = 3;

/** Of the sample's shape and any share of its area, around a random pixel, and cut at the edges. */
function drawRectangle({ width, height }: Size, random: Random): Box {
  const share = Math.sqrt(random.between(0, 1));
  const span = (side: number): [number, number] => {
    const [center, half] = [Math.floor(random.between(0, side)), Math.floor((side * share) / 2)];
    return [Math.max(center - half, 0), Math.min(center + half, side)];
  };
  const [[left, right], [top, bottom]] = [span(width), span(height)];
  return [left, top, right, bottom];
}

/**
 * Shows a partner through a random rectangle that touches none of the sample's boxes, and adds the instances in it.
 * If no such rectangle is found, or it holds no instance, the sample stays as it is. Stuff is no obstacle, and is cut.
 * A partner of another size is first scaled to fit, at the top left.
 */
export function cutmix(options: CutmixOptions = {}): Transform {
  const { partner, partners, ...unknown } = optionsOf('cutmix', options);
  expectNoOtherOptions('cutmix', unknown);
  const drawPartner = partnerDrawer('cutmix', { partner, partners });

  return transform('cutmix', async (given, random) => {
    const sample = settle(given);
    const things = sample.instances.filter(({ stuff }) => !stuff);
    const free = Array.from({ length: TRIALS }, () => drawRectangle(sample, random)).find(
      (cut) => cut[2] > cut[0] && cut[3] > cut[1] && things.every(({ box }) => shareCovered(box, cut) === 0),
    );
    const drawn = free && (await drawPartner(sample, random));
    if (!drawn) return sample;
    const [left, top, right, bottom] = free;
    const fitted = scaleToFit(drawn, sample);
    const patch = placeBare(fitted, -left, -top, { width: right - left, height: bottom - top });
    const over = settle(placeBare(patch, left, top, sample));
    if (over.instances.every(isVoid)) return sample;
    const covered: Box = [left, top, Math.min(right, fitted.width), Math.min(bottom, fitted.height)];
    const beneath = things.length < sample.instances.length ? occlude(sample, covered) : sample;
    return combine([beneath, over], [...sample.layers, ...over.layers]);
  });
}
