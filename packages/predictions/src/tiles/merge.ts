import type { Id } from '@maskline/core';
import { badOption, expectBetween, expectNoOtherOptions, expectOneOf, optionsOf } from '@maskline/core/plugin';
import type { CocoResult, SegmentationForm } from '@maskline/rle-io';
import { FORMS } from '@maskline/rle-io/engine';
import { located } from '../located.js';
import { combine } from './combine.js';
import { readFragments } from './fragment.js';
import { groupFragments } from './group.js';
import type { TileResult } from './results.js';

const STAGE = 'mergeTiles';

export interface MergeTilesOptions<Form extends SegmentationForm = 'compressed-rle'> {
  /** The least IoU, within the strip that their tiles share, at which two fragments are one object. Default 0.5. */
  readonly minAgreement?: number;
  /** How masks are written: `compressed-rle` (the default), `rle` or `polygons`. */
  readonly form?: Form;
}

/**
 * Joins what overlapping tiles show of each object into one result. The tiles of any number of images may come in any
 * order. Images keep the order in which they first appear, and each one's results are best first.
 */
export function mergeTiles<Form extends SegmentationForm = 'compressed-rle'>(
  results: readonly TileResult[],
  options: MergeTilesOptions<Form> = {},
): CocoResult<Form>[] {
  const { minAgreement = 0.5, form, ...unknown } = optionsOf(STAGE, options);
  expectNoOtherOptions(STAGE, unknown);
  expectBetween(STAGE, 'minAgreement', minAgreement, 0, 1);
  expectOneOf(STAGE, 'form', form ?? 'compressed-rle', FORMS);
  return [...byImage(results)].flatMap(([imageId, own]) =>
    located({ stage: STAGE, imageId }, () =>
      groupFragments(readFragments(own), minAgreement)
        .map((group) => combine(group, form))
        .sort((a, b) => b.score - a.score),
    ),
  );
}

function byImage(results: readonly TileResult[]): Map<Id, TileResult[]> {
  const listed: unknown = results;
  if (!Array.isArray(listed)) throw badOption(STAGE, 'results', 'a list', results);
  const images = new Map<Id, TileResult[]>();
  for (const [index, result] of results.entries()) {
    if (result?.image_id === undefined) {
      throw badOption(STAGE, `results[${index}]`, 'one result of toTileResults, with an image_id', result);
    }
    if (!images.has(result.image_id)) images.set(result.image_id, []);
    images.get(result.image_id)!.push(result);
  }
  return images;
}
