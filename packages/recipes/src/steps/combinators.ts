// Core's combinators, each as a function of one object, like every other step.
import * as core from '@maskline/core';
import type { InEpochsOptions, OneOfOptions, Transform } from '@maskline/core';

interface Steps {
  readonly steps: readonly Transform[];
}

function listOf(stage: string, { steps, ...unknown }: Steps): readonly Transform[] {
  core.expectNoOtherOptions(stage, unknown);
  if (steps === undefined) throw core.badOption(stage, 'steps', 'a list of steps', steps);
  return steps;
}

export const sequence = (options: Steps): Transform => core.sequence(listOf('sequence', options));

export const inRandomOrder = (options: Steps): Transform => core.inRandomOrder(listOf('inRandomOrder', options));

export const oneOf = ({ weights, ...rest }: Steps & OneOfOptions): Transform =>
  core.oneOf(listOf('oneOf', rest), { weights });

export const inEpochs = ({ start, stop, ...rest }: Steps & InEpochsOptions): Transform =>
  core.inEpochs({ start, stop }, core.sequence(listOf('inEpochs', rest)));

export const withProbability = ({ probability, ...rest }: Steps & { readonly probability: number }): Transform =>
  core.withProbability(probability, core.sequence(listOf('withProbability', rest)));
