import { fillMask, keepInstances, settle, transform } from '@maskline/core';
import type { GroupLayer, Instance, Random, Sample, Transform } from '@maskline/core';
import { canvasOutline, expectBetween, expectNoOtherOptions, hideKeypoints, occlude } from '@maskline/core/plugin';
import { optionsOf } from '@maskline/core/plugin';
import { indexRuns } from '@maskline/masks';
import { combine, placeBare, scaleToFit } from './compose.js';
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
  const { share = 0.5, minVisibility = 0, partner, partners, ...unknown } = optionsOf(name, options);
  expectNoOtherOptions(name, unknown);
  expectBetween(name, 'share', share, 0, 1);
  expectBetween(name, 'minVisibility', minVisibility, 0, 1);
  const drawDonor = partnerDrawer(name, { partner, partners }, ({ instances }) => instances.some(canBePasted));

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
  const beneath = occlude(sample, alpha, { lowerVisibility: true, shrinkBoxes: true });

  const cover = indexRuns(fillMask(alpha, sample));
  const isLeftBehind = (x: number, y: number): boolean => !cover.holds(x, y);
  const pasted = { ...donor, instances: donor.instances.map((instance) => hideKeypoints(instance, isLeftBehind)) };
  const layer: GroupLayer = { kind: 'group', layers: donor.layers, clip: canvasOutline(sample), colors: [], alpha };
  return combine([beneath, pasted], [...sample.layers, layer]);
}
