// Takes one image through the loader's own slot runner, and notes each step's result and each drop.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createTally, type Instance, type MasklineError, type Pipeline, type Sample, type Tally } from '@maskline/core';
import { infoOf, type WatchedTally, type Watcher } from '@maskline/core/engine';
import type { OpenDataset } from '@maskline/datasets';
import { runSlot } from '@maskline/loader/engine';
import type { Loss } from './protocol.js';
import { sideOf } from './survey.js';

export interface Run extends Pipeline {
  readonly dataset: OpenDataset;
  readonly seed: number;
  readonly evaluation: boolean;
  readonly epoch: number;
}

/** A transform of the image itself, and not of a partner. */
export interface TracedStep {
  readonly name: string;
  readonly input: Sample;
  output?: Sample | readonly Sample[];
}

export interface TracedLoss extends Loss {
  /** None if the collator dropped it. */
  readonly during?: TracedStep;
}

export interface Trace {
  readonly source?: Sample;
  readonly steps: readonly TracedStep[];
  /** As the collator settled them. */
  readonly results: readonly Sample[];
  readonly losses: readonly TracedLoss[];
  readonly tally: Tally;
  readonly error?: MasklineError;
}

/** Transforms copy an instance with all that it holds, so this follows it from the dataset to the batch. */
const ORIGIN = Symbol('origin');

type Origin = Pick<Loss, 'key' | 'image' | 'side'>;

export const originOf = (instance: Instance & { readonly [ORIGIN]?: Origin }): Origin =>
  instance[ORIGIN] ?? { key: `new ${instance.id}`, side: sideOf(instance) };

function withOrigins(sample: Sample, originAt: (instance: Instance, position: number) => Origin): Sample {
  return { ...sample, instances: sample.instances.map((each, i) => ({ ...each, [ORIGIN]: originAt(each, i) })) };
}

/** A mix may take one image twice, and its copies then have fates of their own. */
function withDistinctKeys(sample: Sample, suffix: string): Sample {
  const seen = new Set(sample.instances.map((each) => originOf(each).key));
  if (seen.size === sample.instances.length) return sample;
  return withOrigins(sample, (instance, position) => {
    const origin = originOf(instance);
    return seen.delete(origin.key) ? origin : { ...origin, key: `${origin.key} ${suffix}.${position}` };
  });
}

/** The names of the transforms that are running, and the outermost one. It holds across their awaits. */
const running = new AsyncLocalStorage<{ readonly names: readonly string[]; readonly during?: TracedStep }>();

class Recorder implements Watcher {
  readonly steps: TracedStep[] = [];
  readonly losses: TracedLoss[] = [];

  step<Result>(name: string, input: Sample, apply: () => Result): Result {
    const outer = running.getStore();
    if (outer) return running.run({ ...outer, names: [...outer.names, name] }, apply);
    const step: TracedStep = { name, input };
    const result = running.run({ names: [name], during: step }, apply);
    const number = String(this.steps.push(step));
    const note = (output?: Sample | readonly Sample[]): unknown =>
      (step.output = output && 'instances' in output ? withDistinctKeys(output, number) : output);
    return (result instanceof Promise ? result.then(note) : note(result as Sample)) as Result;
  }

  dropped(instance: Instance, reason: string): void {
    const { names = ['an operator'], during } = running.getStore() ?? {};
    const step = names.join(' › ');
    this.losses.push({ ...originOf(instance), id: String(instance.id), label: instance.label, step, reason, during });
  }
}

/** Draw 0 of an image is what a loader that does not shuffle makes of it. Nothing is decoded unless a transform must. */
export async function trace(run: Run, image: number, draw: number): Promise<Trace> {
  const { dataset, transforms, collate, seed, evaluation, epoch } = run;
  const watcher = new Recorder();
  const tally: WatchedTally = { ...createTally(), watcher };
  let source: Sample | undefined;
  const get = (index: number): Sample => {
    const sample = withOrigins(dataset.get(index), (each, i) => ({
      key: `${index}:${i}`,
      image: index,
      side: sideOf(each),
    }));
    source ??= sample;
    return sample;
  };
  const prepare = async (sample: Sample): Promise<Sample> => ({
    ...(await running.run({ names: ['collate'] }, () => collate.prepare({ ...sample, layers: [] }))),
    layers: sample.layers,
  });
  const slot = image + draw * dataset.length;
  const { results, error } = await runSlot(
    {
      ...{ dataset: { length: dataset.length, get }, info: infoOf(dataset), transforms, seed, evaluation },
      ...{ onError: 'fail', stage: 'collate', finish: (emitted) => Promise.all(emitted.map(prepare)) },
    },
    { index: image, epoch, slot, attempt: 0, firstSlotOfBatch: slot },
    tally,
  );
  return { source, steps: watcher.steps, results, losses: watcher.losses, tally, error };
}
