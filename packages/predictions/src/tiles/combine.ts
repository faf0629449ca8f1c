import { polygonExtent, rectangleCorners, type Runs, smallestRectangle, union } from '@maskline/masks';
import type { CocoResult, SegmentationForm } from '@maskline/rle-io';
import { resultSegmentation } from '@maskline/rle-io/engine';
import { type Fragment, holds, isCut } from './fragment.js';
import type { Group } from './group.js';

/** One result for an object. It has the score of its best fragment, and any keys of the user's that this has. */
export function combine<Form extends SegmentationForm>(group: Group, form?: Form): CocoResult<Form> {
  const ranked = group.fragments.toSorted((a, b) => b.result.score - a.result.score);
  const parts = withoutRepeats(ranked, group);
  const masks = parts.flatMap(({ mask }) => mask ?? []);
  const rotated = parts.flatMap(({ result }) => (result.rotated_box ? [result.rotated_box] : []));
  const points = ranked.flatMap(({ result }) => (result.keypoints ? [result.keypoints] : []));
  const [left, top, right, bottom] = polygonExtent(parts.map(({ box }) => box));
  const merged: CocoResult<SegmentationForm> & { tile?: unknown } = { ...ranked[0].result };
  delete merged.tile;
  merged.bbox = parts.length > 1 ? [left, top, right - left, bottom - top] : [...parts[0].result.bbox];
  if (rotated.length > 0) {
    merged.rotated_box = [...(rotated.length > 1 ? smallestRectangle(rotated.map(rectangleCorners))! : rotated[0])];
  }
  if (masks.length > 0) merged.segmentation = resultSegmentation(unionOf(masks), form);
  else delete merged.segmentation;
  if (points.length > 0) merged.keypoints = points.reduce(surerPoints);
  return merged as CocoResult<Form>;
}

/**
 * Leaves out each fragment that another's tile saw all of, since a union of two guesses at one outline is too large.
 * Cut fragments go before whole ones, and then worse before better.
 */
function withoutRepeats(ranked: readonly Fragment[], { links }: Group): Fragment[] {
  const partners = new Map<Fragment, Fragment[]>(ranked.map((fragment) => [fragment, []]));
  for (const { pair } of links) pair.forEach((fragment, side) => partners.get(fragment)!.push(pair[1 - side]));
  const worstFirst = ranked.toReversed();
  const cut = worstFirst.filter((each) => partners.get(each)!.some(({ tile }) => isCut(each, tile)));
  const kept = new Set(ranked);
  for (const fragment of new Set([...cut, ...worstFirst])) {
    const isRepeat = partners.get(fragment)!.some((other) => kept.has(other) && holds(other.tile, fragment.box));
    if (isRepeat) kept.delete(fragment);
  }
  return [...kept];
}

/** By halves, so that an object of many fragments is not copied once for each. */
function unionOf(masks: readonly Runs[]): Runs {
  const half = masks.length >> 1;
  return half === 0 ? masks[0] : union(unionOf(masks.slice(0, half)), unionOf(masks.slice(half)));
}

/** Each keypoint from the list that scores it higher. Three zeros are no point. */
function surerPoints(a: number[], b: number[]): number[] {
  const scoreAt = (points: number[], at: number): number =>
    points[at] || points[at + 1] || points[at + 2] ? points[at + 2] : -Infinity;
  return a.map((value, at) => (scoreAt(b, at - (at % 3)) > scoreAt(a, at - (at % 3)) ? b[at] : value));
}
