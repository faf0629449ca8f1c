import type { Id } from '@maskline/core';
import { badOption, expectBetween, expectNoOtherOptions, optionsOf } from '@maskline/core/plugin';
import type { Detections } from './detections.js';
import type { ListedImage } from './images.js';
import { match, NO_MATCH } from './match.js';
import { fits, LOWEST_THRESHOLD, SIZES } from './protocol.js';
import type { ImageTruths } from './truths.js';

const STAGE = 'matches';

export interface MatchOptions {
  /** The least IoU, or keypoint similarity, of a match: from 0.5 to 1. Default 0.5. */
  readonly iou?: number;
  /** Detections that score less are left out. Default: none is. */
  readonly minScore?: number;
}

/** What became of one image's detections and truths. A `result` is a place among those added, from 0. */
export interface ImageMatches {
  readonly imageId: Id;
  /** The first sample of the dataset that shows the image. */
  readonly index: number;
  readonly truePositives: { readonly result: number; readonly annotationId: Id; readonly iou: number }[];
  readonly falsePositives: number[];
  /** The results that count neither way: those on a crowd or another ignored truth, and those past `maxDetections`. */
  readonly ignored: number[];
  /** The ids of the annotations that no detection found. */
  readonly missed: Id[];
}

export function readMatchOptions(options: MatchOptions): Required<MatchOptions> {
  const { iou = LOWEST_THRESHOLD, minScore = -Infinity, ...unknown } = optionsOf(STAGE, options);
  expectNoOtherOptions(STAGE, unknown);
  expectBetween(STAGE, 'iou', iou, LOWEST_THRESHOLD, 1);
  if (typeof minScore !== 'number' || Number.isNaN(minScore)) throw badOption(STAGE, 'minScore', 'a number', minScore);
  // Rounding may leave the IoU of equal boxes just short of 1.
  return { iou: Math.min(iou, 1 - 1e-10), minScore };
}

export function matchImage(
  detections: Detections,
  position: number,
  { imageId, index }: ListedImage,
  own: ImageTruths,
  { iou, minScore, maxDetections }: Required<MatchOptions> & { readonly maxDetections: number },
): ImageMatches {
  const matches: ImageMatches = { imageId, index, truePositives: [], falsePositives: [], ignored: [], missed: [] };
  const byLabel = detections.ofImage(position);
  for (const label of new Set([...own.keys(), ...byLabel.keys()])) {
    const truths = own.get(label) ?? [];
    const ranked = byLabel.get(label)?.filter((detection) => detections.scores[detection] >= minScore) ?? [];
    for (const detection of ranked.splice(maxDetections)) matches.ignored.push(detections.indices[detection]);
    const wanted = truths.map(({ ignored, area }) => !ignored && fits(area, SIZES.all));
    const left = [...wanted];
    match(detections, ranked, truths, wanted, iou).forEach((candidate, rank) => {
      const result = detections.indices[ranked[rank]];
      const truth = detections.truths[candidate];
      if (candidate === NO_MATCH) {
        (fits(detections.areas[ranked[rank]], SIZES.all) ? matches.falsePositives : matches.ignored).push(result);
      } else if (wanted[truth]) {
        matches.truePositives.push({ result, annotationId: truths[truth].id, iou: detections.ious[candidate] });
        left[truth] = false;
      } else matches.ignored.push(result);
    });
    truths.forEach(({ id }, truth) => left[truth] && matches.missed.push(id));
  }
  return matches;
}
