import type { Category } from '@maskline/core';
import { badOption } from '@maskline/core/plugin';
import { nearestName } from './names.js';
import type { DatasetOptions } from './options.js';

type Pairs = NonNullable<DatasetOptions['keypointPairs']>;

const OTHER_SIDE = new Map(Object.entries({ left: 'right', right: 'left', l: 'r', r: 'l' }));

/** Splits `left_eye`, `L Eye`, `leftEye`, `LEye` and `eye.l` into lower-case words. */
const wordsOf = (name: string): string[] =>
  (name.match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{N}+|\p{L}+/gu) ?? []).map((word) => word.toLowerCase());

/** For each label, the index of each keypoint's mirror image, or `undefined` where that is unknown. */
export function keypointMirrors(
  categories: readonly Category[],
  count: number,
  pairs?: Pairs,
): (number[] | undefined)[] {
  for (const point of pairs?.flat() ?? []) {
    const known =
      typeof point === 'number' ? point >= 0 && point < count : categories.some((c) => c.keypoints?.includes(point));
    if (known) continue;
    const hint = nearestName(
      point,
      categories.flatMap(({ keypoints = [] }) => keypoints),
    ).trim();
    const expected = `a keypoint's name${hint && ` (${hint})`} or an index below ${count}`;
    throw badOption('dataset', 'each of `keypointPairs`', expected, point);
  }
  return categories.map(({ keypoints: names = [] }) => {
    const own = pairs ?? pairsByName(names);
    if (!own || count === 0) return undefined;
    const mirror = Array.from({ length: count }, (_, point) => point);
    for (const pair of own) {
      const [a, b] = pair.map((point) => (typeof point === 'number' ? point : names.indexOf(point)));
      if (a >= 0 && b >= 0) [mirror[a], mirror[b]] = [b, a];
    }
    if (mirror.every((other, point) => mirror[other] === point)) return mirror;
    throw badOption('dataset', 'keypointPairs', 'pairs that share no keypoint', pairs);
  });
}

/** Unknown unless some names have a side, and each of those has exactly one partner. */
function pairsByName(names: readonly string[]): Pairs | undefined {
  const words = names.map(wordsOf);
  const keys = words.map((each) => each.join(' '));
  const pairs: [number, number][] = [];
  for (const [point, each] of words.entries()) {
    const opposite = each.map((word) => OTHER_SIDE.get(word) ?? word).join(' ');
    if (opposite === keys[point]) continue;
    const partner = keys.indexOf(opposite);
    if (partner < 0 || partner !== keys.lastIndexOf(opposite)) return undefined;
    pairs.push([point, partner]);
  }
  return pairs.length > 0 ? pairs : undefined;
}
