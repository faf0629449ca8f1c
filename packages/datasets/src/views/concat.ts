import type { Dataset } from '@maskline/core';
import { badOption, expectNoOtherOptions, optionsOf } from '@maskline/core/plugin';
import { FindingLog, show } from '../findings.js';
import { joinFieldNames } from '../named-fields.js';
import { joinCategories } from './join-categories.js';
import { createView, type DatasetView, expectDataset, originOf } from './view.js';

const STAGE = 'concatDatasets';

/** A loader holds an epoch's order in memory. */
const MAX_WEIGHTED_LENGTH = 2 ** 26;

export interface ConcatOptions {
  /**
   * Each part's share of the samples: `[3, 1]` takes three from the first for one from the second. Parts are repeated
   * to reach that, and never cut. Default: every image once.
   */
  readonly weights?: readonly number[];
}

/** Several datasets as one, part after part, with their categories joined by name. */
export function concatDatasets<Parts extends readonly Dataset[]>(
  datasets: Parts,
  options: ConcatOptions = {},
): DatasetView<Parts[number]> {
  const { weights, ...unknown } = optionsOf(STAGE, options);
  expectNoOtherOptions(STAGE, unknown);
  const given: unknown = datasets;
  if (!Array.isArray(given) || given.length === 0) {
    throw badOption(STAGE, 'the datasets', 'a list of at least one', Array.isArray(given) ? given : typeof given);
  }
  const parts: Parts[number][] = [...datasets];
  parts.forEach((part, position) => expectDataset(STAGE, `part ${position}`, part));
  const lengths = parts.map(({ length }) => length);
  const counts = weights === undefined ? lengths : weightedCounts(lengths, weights);

  const log = new FindingLog();
  const { categories, labels } = joinCategories(parts, log);
  const keypointCount = joinKeypointCounts(parts, log);
  warnOfSharedIds(parts, log);
  // Views of one dataset hold the very same findings.
  const findings = [...new Set(parts.flatMap((part) => part.findings ?? [])), ...log.list()];
  const fieldNames = joinFieldNames(...parts.map((part) => part.fieldNames));
  const joining = { labels, categoryIds: categories.map(({ id }) => id), keypointCount, fieldNames };
  return createView(parts, { kind: 'concat', counts, joining }, { categories, keypointCount, fieldNames, findings });
}

/** The fewest samples of each part that have these proportions and leave no image out. */
function weightedCounts(lengths: readonly number[], weights: readonly number[]): number[] {
  const given: unknown = weights;
  const areSound = Array.isArray(given) && [...weights].every((weight) => Number.isFinite(weight) && weight > 0);
  if (!areSound || weights.length !== lengths.length) {
    throw badOption(STAGE, 'weights', `a positive number for each of the ${lengths.length} parts`, weights);
  }
  if (lengths.includes(0)) {
    throw badOption(STAGE, 'weights', `left out, since part ${lengths.indexOf(0)} has no images`, weights);
  }
  const scale = Math.max(...lengths.map((length, part) => length / weights[part]));
  const counts = weights.map((weight) => Math.round(weight * scale));
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (total <= MAX_WEIGHTED_LENGTH) return counts;
  const expected = `such that an epoch has at most ${MAX_WEIGHTED_LENGTH} samples, not ${total}`;
  throw badOption(STAGE, 'weights', expected, weights);
}

function joinKeypointCounts(parts: readonly Dataset[], findings: FindingLog): number {
  const counts = parts.map(
    ({ keypointCount, categories }) =>
      keypointCount ?? categories.reduce((most, { keypoints = [] }) => Math.max(most, keypoints.length), 0),
  );
  const most = Math.max(...counts);
  if (counts.some((count) => count > 0 && count < most)) {
    findings.warn('KEYPOINTS_PADDED', `the parts have ${counts.join(', ')} keypoints, and all are padded to ${most}`);
  }
  return most;
}

function warnOfSharedIds(parts: readonly Dataset[], findings: FindingLog): void {
  const firsts = new Map<string, { part: number; index: number }>();
  parts.forEach((dataset, part) => {
    for (let index = 0; dataset.summary && index < dataset.length; index++) {
      const { imageId, file } = dataset.summary(index);
      const first = firsts.get(String(imageId));
      if (!first) firsts.set(String(imageId), { part, index });
      else if (first.part !== part && originOf(parts[first.part], first.index) !== originOf(dataset, index)) {
        const message = `parts ${first.part} and ${part} each have an image with the id ${show(imageId)}`;
        findings.warn('SHARED_IMAGE_ID', message, { imageId, file });
      }
    }
  });
}
