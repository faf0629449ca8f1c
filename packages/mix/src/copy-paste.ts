import { canvasOutline, expectBetween, expectNoOtherOptions, fillMask, keepInstances } from '@maskline/core';
import { settle, transform } from '@maskline/core';
import type { GroupLayer, Instance, Random, Sample, Transform } from '@maskline/core';
import { combine, placeBare, scaleToFit } from './compose.js';
import { hideKeypoints, holdsPoint, occlude } from './occlude.js';
import { optionsOf } from './options-of.js';
import { partnerDrawer, type PartnerOptions } from './partner.js';

export interface CopyPasteOptions extends PartnerOptions {
  /** The chance of each of the partner's objects to be pasted. At least one always is. Default 0.5. */
  readonly share?: number;
  /** Drops an instance with less than this share left, after all cuts and pastes so far. Default 0. */
  readonly minVisibility?: number;
}

/** Scaling leaves float error in a share, which must not drop an instance that is exactly at the bound. */
const TOLERANCE = 1e-9;

/** A crowd's mask is too rough to cut along, and a bare box has no outline at all. */
const canBePasted = ({ mask, crowd }: Instance): boolean => mask !== undefined && !crowd;

/**
 * Pastes some of a partner's objects over a sample, where they stand in the partner. They cut the masks beneath them.
 * A partner of another size is first scaled to fit, at the top left.
 */
export function copyPaste(options: CopyPasteOptions = {}): Transform {
  const name = 'copyPaste';
  const { share = 0.5, minVisibility = 0, partner, ...unknown } = optionsOf(name, options);
  expectNoOtherOptions(name, unknown);
  expectBetween(name, 'share', share, 0, 1);
  expectBetween(name, 'minVisibility', minVisibility, 0, 1);
  const drawDonor = partnerDrawer(name, partner, ({ instances }) => instances.some(canBePasted));

  return transform(name, async (sample, random) => {
    const drawn = await drawDonor(sample, random);
    if (!drawn) return sample;
    const chosen = { ...drawn, instances: choose(drawn.instances.filter(canBePasted), share, random) };
    const donor = settle(placeBare(scaleToFit(chosen, sample), 0, 0, sample));
    const visible = (part: Sample): Sample =>
      keepInstances(part, 'low-visibility', ({ visibility }) => visibility >= minVisibility - TOLERANCE);
    // The donor is filtered first, so that no object is pasted without its label.
    return visible(paste(visible(donor), settle(sample)));
  });
}

function choose(objects: readonly Instance[], share: number, random: Random): Instance[] {
  const chosen = objects.filter(() => random.chance(share));
  return chosen.length > 0 ? chosen : [random.pick(objects)];
}

function paste(donor: Sample, sample: Sample): Sample {
  // One array for the layer and all masks beneath it, so that its union is filled once.
  const alpha = donor.instances.flatMap(({ mask }) => mask ?? []);
  if (alpha.length === 0) return sample;
  const occluded = { ...sample, instances: sample.instances.map((instance) => occlude(instance, alpha, sample)) };
  const beneath = keepInstances(occluded, 'occluded', ({ visibility }) => visibility > 0);

  const cover = fillMask(alpha, sample);
  const isLeftBehind = (x: number, y: number): boolean => !holdsPoint(cover, x, y);
  const pasted = { ...donor, instances: donor.instances.map((instance) => hideKeypoints(instance, isLeftBehind)) };
  const layer: GroupLayer = { kind: 'group', layers: donor.layers, clip: canvasOutline(sample), colors: [], alpha };
  return combine([beneath, pasted], [...sample.layers, layer]);
}
