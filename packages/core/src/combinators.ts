import { of } from 'rxjs';
import { badOption, expectBetween, expectNoOtherOptions } from './options.js';
import type { Random } from './random.js';
import { type Transform, visiting } from './transform.js';

/** Sends each sample through the transforms that `choose` draws for it. */
function branch(name: string, all: readonly Transform[], choose: (random: Random) => readonly Transform[]): Transform {
  const listed: unknown = all;
  if (!Array.isArray(listed) || all.length === 0 || all.some((step) => typeof step !== 'function')) {
    throw badOption(name, 'transforms', 'one or more transforms', all);
  }
  return visiting(name, (sample, random) => choose(random).reduce((stream, step) => step(stream), of(sample)));
}

/** Applies a transform to this share of samples, and passes the others on. */
export function withProbability(probability: number, step: Transform): Transform {
  expectBetween('withProbability', 'probability', probability, 0, 1);
  return branch('withProbability', [step], (random) => (random.chance(probability) ? [step] : []));
}

export interface OneOfOptions {
  /** The relative chance of each transform. Default: all equal. */
  readonly weights?: readonly number[];
}

/** Applies one of the transforms. */
export function oneOf(steps: readonly Transform[], { weights, ...unknown }: OneOfOptions = {}): Transform {
  expectNoOtherOptions('oneOf', unknown);
  if (!weights) return branch('oneOf', steps, (random) => [random.pick(steps)]);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (weights.length !== steps.length || weights.some((weight) => weight < 0) || !(total > 0 && total < Infinity)) {
    throw badOption('oneOf', 'weights', `${steps.length} numbers from 0 with a positive sum`, weights);
  }
  const last = weights.findLastIndex((weight) => weight > 0);
  return branch('oneOf', steps, (random) => {
    let left = random.between(0, total);
    return [steps[weights.findIndex((weight, index) => (left -= weight) < 0 || index === last)]];
  });
}

/** Applies all the transforms, shuffled anew for each sample. */
export function inRandomOrder(steps: readonly Transform[]): Transform {
  return branch('inRandomOrder', steps, (random) => random.shuffle(steps));
}
