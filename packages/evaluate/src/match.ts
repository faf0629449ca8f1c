import type { Detections } from './detections.js';
import type { Truth } from './truths.js';

export const NO_MATCH = -1;

/**
 * COCO's greedy matching, for one image and label. `ranked` are detections, best first. Each takes the free truth of
 * highest IoU, and the later of two alike; it takes one that is not `wanted` only if it can have no other. A crowd
 * stays free. Gives the candidate that each detection took, or NO_MATCH.
 */
export function match(
  { starts, truths: candidates, ious }: Detections,
  ranked: readonly number[],
  truths: readonly Truth[],
  wanted: readonly boolean[],
  threshold: number,
): number[] {
  const taken = new Array<boolean>(truths.length);
  return ranked.map((detection) => {
    let best = NO_MATCH;
    for (let candidate = starts[detection]; candidate < starts[detection + 1]; candidate++) {
      const truth = candidates[candidate];
      if (ious[candidate] < threshold || taken[truth]) continue;
      const isAlike = best !== NO_MATCH && wanted[truth] === wanted[candidates[best]];
      if (best === NO_MATCH || (isAlike ? ious[candidate] >= ious[best] : wanted[truth])) best = candidate;
    }
    if (best !== NO_MATCH && !truths[candidates[best]].crowd) taken[candidates[best]] = true;
    return best;
  });
}
