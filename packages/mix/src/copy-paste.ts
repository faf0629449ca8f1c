import { fillMask, mirrorX, place, settle, transform } from '@maskline/core';
import type { Box, GroupLayer, Instance, Random, Sample, Transform } from '@maskline/core';
import { canvasOutline, expectBetween, expectNoOtherOptions, hideKeypoints, occlude } from '@maskline/core/plugin';
import { badOption, expectOneOf, keepThings, optionsOf, roundHalfEven } from '@maskline/core/plugin';
import { indexRuns } from '@maskline/masks';
import { combine, placeBare, scaleToFit } from './compose.js';
import { shareCovered } from './overlap.js';
import { partnerDrawer, type PartnerOptions } from './partner.js';

export interface CopyPasteOptions extends PartnerOptions {
  /** Whose objects are pasted: a `partner`'s, or those of the sample's own `mirror` image. Default `'partner'`. */
  readonly source?: 'partner' | 'mirror';
  /** The chance of each of those objects to be pasted. At least one always is. Default 0.5. */
  readonly share?: number;
  /**
   * Pastes only objects whose box covers less than this share of each of the sample's boxes. `share` is then the part
   * of those that is pasted, the least covering first, and that may be none. Default: no limit.
   */
  readonly maxOverlap?: number;
  /** Drops an instance with less than this share left, after all cuts and pastes so far. Default 0. */
  readonly minVisibility?: number;
}

/** Scaling leaves float error in a share, which must not drop an instance that is exactly at the bound. */
const TOLERANCE = 1e-9;

/** A crowd's mask is too rough to cut along, a bare box has no outline at all, and stuff is no object. */
const canBePasted = ({ mask, crowd, stuff }: Instance): boolean => mask !== undefined && !crowd && !stuff;

/**
 * Pastes some of a partner's objects over a sample, where they stand in the partner. They cut the masks beneath them.
 * A partner of another size is first scaled to fit, at the top left. The sample's mirror image can stand in for it.
 */
export function copyPaste(options: CopyPasteOptions = {}): Transform {
  const name = 'copyPaste';
  const { source = 'partner', share = 0.5, maxOverlap, minVisibility = 0, ...rest } = optionsOf(name, options);
  const { partner, partners, ...unknown } = rest;
  expectNoOtherOptions(name, unknown);
  expectOneOf(name, 'source', source, ['partner', 'mirror']);
  for (const [option, value] of Object.entries(source === 'mirror' ? { partner, partners } : {})) {
    if (value !== undefined) throw badOption(name, option, "left out with `source: 'mirror'`", value);
  }
  if (maxOverlap !== undefined) expectBetween(name, 'maxOverlap', maxOverlap, 0, 1);
  expectBetween(name, 'share', share, 0, 1);
  expectBetween(name, 'minVisibility', minVisibility, 0, 1);
  const drawDonor = partnerDrawer(name, { partner, partners }, ({ instances }) => instances.some(canBePasted));

  return transform(name, async (sample, random) => {
    const drawn = source === 'mirror' ? sample : await drawDonor(sample, random);
    const objects = drawn?.instances.filter(canBePasted) ?? [];
    if (!drawn || objects.length === 0) return sample;
    const move = (instances: readonly Instance[]): Sample =>
      source === 'mirror'
        ? place({ ...drawn, instances }, mirrorX(sample.width), sample)
        : placeBare(scaleToFit({ ...drawn, instances }, sample), 0, 0, sample);
    const moved = move(maxOverlap === undefined ? choose(objects, share, random) : objects);
    const donor = settle(maxOverlap === undefined ? moved : leastCovering(moved, sample, maxOverlap, share));
    if (donor.instances.length === 0 && maxOverlap !== undefined) return sample;
    const visible = (part: Sample): Sample =>
      keepThings(part, 'low-visibility', ({ visibility }) => visibility >= minVisibility - TOLERANCE);
    // The donor is filtered first, so that no object is pasted without its label.
    return visible(paste(visible(donor), settle(sample)));
  });
}

function choose(objects: readonly Instance[], share: number, random: Random): Instance[] {
  const chosen = objects.filter(() => random.chance(share));
  return chosen.length > 0 ? chosen : [random.pick(objects)];
}

function leastCovering(donor: Sample, sample: Sample, maxOverlap: number, share: number): Sample {
  const overlapOf = (cover: Box): number =>
    sample.instances.reduce((most, { box, stuff }) => (stuff ? most : Math.max(most, shareCovered(box, cover))), 0);
  const clear = donor.instances
    .map((instance) => ({ instance, overlap: overlapOf(instance.box) }))
    .filter(({ overlap }) => overlap < maxOverlap)
    .sort((a, b) => a.overlap - b.overlap);
  // As Python rounds, so that a share of a half pastes as many objects as in Ultralytics.
  return { ...donor, instances: clear.slice(0, roundHalfEven(share * clear.length)).map(({ instance }) => instance) };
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
