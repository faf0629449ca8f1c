import { groupBy } from '../file-names.js';
import { deal } from '../views/random-split.js';

/**
 * Deals images as `randomSplit` does, but those with a key in common go to one part, and others make room for them.
 * Gives each part's positions, rising. A part misses its size only if too few images stand alone to make it up.
 */
export function dealTogether(keys: readonly (readonly string[])[], sizes: readonly number[], seed: number): number[][] {
  const dealt = deal(sizes, seed);
  const firstPart = new Int32Array(keys.length);
  dealt.forEach((hand, part) => hand.forEach((position) => (firstPart[position] = part)));
  const leaders = leadersOf(keys);
  const groups = groupBy(keys.keys(), (position) => leaders[position]);
  const largestFirst = dealt
    .flat()
    .map((position) => groups.get(position))
    .filter((group) => group !== undefined)
    .sort((a, b) => b.length - a.length);

  const hands = sizes.map((): number[] => []);
  for (const group of largestFirst) {
    const room = sizes.map((size, part) => size - hands[part].length);
    const own = firstPart[group[0]];
    const part = room[own] >= group.length ? own : room.indexOf(Math.max(...room));
    for (const position of group) hands[part].push(position);
  }
  return hands.map((hand) => hand.sort((a, b) => a - b));
}

/** For each position, the first of all that it is tied to by keys, however indirectly. */
function leadersOf(keys: readonly (readonly string[])[]): number[] {
  const parents = [...keys.keys()];
  const leaderOf = (position: number): number => {
    while (parents[position] !== position) position = parents[position] = parents[parents[position]];
    return position;
  };
  const holders = new Map<string, number>();
  for (const [position, own] of keys.entries()) {
    for (const key of own) {
      const [a, b] = [leaderOf(position), leaderOf(holders.get(key) ?? position)];
      parents[Math.max(a, b)] = Math.min(a, b);
      holders.set(key, position);
    }
  }
  return [...keys.keys()].map(leaderOf);
}
