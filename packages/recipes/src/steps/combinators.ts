// Core's combinators, each as a function of one object, like every other step.
import * as core from '@maskline/core';
import type { InEpochsOptions, OneOfOptions, Transform } from '@maskline/core';

interface Steps {
  readonly steps: readonly Transform[];
}

interface Chance {
  /** From 0 to 1. */
  readonly probability: number;
}

function listOf(stage: string, { steps, ...unknown }: Steps): readonly Transform[] {
  core.expectNoOtherOptions(stage, unknown);
  if (steps === undefined) throw core.badOption(stage, 'steps', 'a list of steps', steps);
  return steps;
}

/** Runs all the steps in order, as one step. */
export const sequence = (options: Steps): Transform => core.sequence(listOf('sequence', options));

/** Runs all the steps, shuffled for each sample. */
export const inRandomOrder = (options: Steps): Transform => core.inRandomOrder(listOf('inRandomOrder', options));

/** Runs one of the steps. */
export const oneOf = ({ weights, ...rest }: Steps & OneOfOptions): Transform =>
  core.oneOf(listOf('oneOf', rest), { weights });

/** Runs the steps only in some epochs. */
export const inEpochs = ({ start, stop, ...rest }: Steps & InEpochsOptions): Transform =>
  core.inEpochs({ start, stop }, core.sequence(listOf('inEpochs', rest)));

/** Runs the steps for a share of the samples. */
export const withProbability = ({ probability, ...rest }: Steps & Chance): Transform =>
  core.withProbability(probability, core.sequence(listOf('withProbability', rest)));
