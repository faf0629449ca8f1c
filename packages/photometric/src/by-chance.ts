import { type Random, type Sample, transform, type Transform } from '@maskline/core';
import { expectBetween, expectNotNormalized } from '@maskline/core/plugin';

/** A change of pixels that is made with this probability. A normalised sample is refused whatever is drawn. */
export function byChance(
  name: string,
  probability: number,
  change: (sample: Sample, random: Random) => Sample | Promise<Sample>,
): Transform {
  expectBetween(name, 'probability', probability, 0, 1);
  return transform(name, (sample, random) => {
    expectNotNormalized(sample);
    return random.chance(probability) ? change(sample, random) : sample;
  });
}
