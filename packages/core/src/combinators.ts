import { of } from 'rxjs';
import type { Sample } from './model.js';
import { badOption, expectBetween, expectInteger, expectNoOtherOptions, optionsOf } from './options.js';
import type { Random } from './random.js';
import { type Transform, visiting } from './transform.js';

type Choice = (random: Random, sample: Sample) => readonly Transform[];

const areTransforms = (all: unknown): boolean => Array.isArray(all) && all.every((step) => typeof step === 'function');

/** Makes one transform of any number, which run in order. RxJS's `pipe` loses its types after nine. */
export function sequence(steps: readonly Transform[]): Transform {
  if (!areTransforms(steps)) throw badOption('sequence', 'transforms', 'a list of transforms', steps);
  const own = [...steps];
  return (samples) => own.reduce((stream, step) => step(stream), samples);
}

/** Sends each sample through the transforms that `choose` draws for it. */
function branch(name: string, all: readonly Transform[], choose: Choice): Transform {
  if (!areTransforms(all) || all.length === 0) {
    throw badOption(name, 'transforms', 'one or more transforms', all);
  }
  return visiting(name, (sample, random) => choose(random, sample).reduce((stream, step) => step(stream), of(sample)));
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
  if (!weights.every?.(Number.isFinite)) throw badOption('oneOf', 'weights', 'a list of numbers', weights);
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

export interface InEpochsOptions {
  /** The first epoch, counted from 0. Default 0. */
  readonly start?: number;
  /** The epoch to stop before. Default: none. */
  readonly stop?: number;
}

/** Applies the transforms, given one by one or as a list, in these epochs only. A plain stream is in `seeded`'s epoch. */
export function inEpochs(epochs: InEpochsOptions, ...steps: readonly (Transform | readonly Transform[])[]): Transform {
  const { start = 0, stop = Infinity, ...unknown } = optionsOf('inEpochs', epochs);
  expectNoOtherOptions('inEpochs', unknown);
  expectInteger('inEpochs', 'start', start, 0);
  if (stop !== Infinity) expectInteger('inEpochs', 'stop', stop, start);
  const all = steps.flat();
  return branch('inEpochs', all, (_, { context: { epoch } }) => (epoch >= start && epoch < stop ? all : []));
}
