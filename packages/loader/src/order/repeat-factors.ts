import type { Dataset, Random } from '@maskline/core';
import { summarizer } from './groups.js';

/** LVIS's rule: a class in a share f of the images has max(1, sqrt(threshold / f)), an image the most of its classes. */
export function repeatFactors(dataset: Dataset, threshold: number): Float64Array {
  const summary = summarizer(dataset, 'repeatThreshold');
  const imagesWith = new Map<number, number>();
  for (let index = 0; index < dataset.length; index++) {
    for (const label of new Set(summary(index).labels)) imagesWith.set(label, (imagesWith.get(label) ?? 0) + 1);
  }
  const factorOf = (label: number): number => Math.sqrt((threshold * dataset.length) / (imagesWith.get(label) ?? 1));
  return Float64Array.from({ length: dataset.length }, (_, index) =>
    summary(index).labels.reduce((most, label) => Math.max(most, factorOf(label)), 1),
  );
}

export function repeatedLength(members: Int32Array, factors: Float64Array): number {
  return Math.round(members.reduce((sum, index) => sum + factors[index], 0));
}

/**
 * Lists each member as often as its factor says, rounded up or down at random. The fractions are laid end to end
 * and picked at even steps (systematic sampling), so that every epoch has the same length.
 */
export function repeatMembers(members: Int32Array, factors: Float64Array, random: Random): number[] {
  const repeated: number[] = [];
  for (const index of members) {
    for (let copy = 1; copy <= factors[index]; copy++) repeated.push(index);
  }
  const length = repeatedLength(members, factors);
  const fractional = random.shuffle(members.filter((index) => factors[index] % 1 > 0));
  const spacing = fractional.reduce((sum, index) => sum + (factors[index] % 1), 0) / (length - repeated.length);
  let untilPick = random.between(0, spacing);
  for (let next = 0; repeated.length < length; next++) {
    const index = fractional[next % fractional.length];
    for (untilPick -= factors[index] % 1; untilPick < 0 && repeated.length < length; untilPick += spacing) {
      repeated.push(index);
    }
  }
  return repeated.sort((a, b) => a - b);
}
