import { createTally, type Dataset, keepInstances, type Sample, settle, type Tally } from '@maskline/core';
import { createContext, mergeTally } from '@maskline/core/engine';
import { count, isVoid, locateError, placeOf, warn } from '@maskline/core/plugin';
import type { View, Writer } from './format.js';
import { losslessImage, renderImage, showsItsSource } from './images.js';
import { type PipelineRunner, type Settings, STAGE } from './options.js';

/** Enough to keep the decoders and encoders busy, and few enough to bound memory. */
const IMAGES_IN_FLIGHT = 4;

export interface Job extends Settings {
  readonly writer: Writer;
  readonly tally: Tally;
}

/** Gives each sample as it is. */
export const NO_PIPELINE: PipelineRunner = {
  epochs: 1,
  plain: true,
  async run({ dataset, onError, stage, finish }, { index }, tally) {
    let sample: Sample | undefined;
    try {
      sample = { ...(await dataset.get(index)), context: createContext({ tally }) };
      return { results: await finish([sample], sample) };
    } catch (thrown) {
      const error = locateError(thrown, { stage, ...(sample && placeOf(sample)) });
      if (error.kind !== 'data' || onError === 'fail') return { results: [], error };
      count(tally.skippedSamples, 'bad-data');
      warn(tally, error.code, error.message);
      return { results: [] };
    }
  },
};

/** What a pipeline and then `finish` make of each image: in dataset order, once for each epoch. */
export async function* runImages<Result>(
  dataset: Dataset,
  pipeline: PipelineRunner,
  finish: (emitted: readonly Sample[], source: Sample) => Promise<Result[]>,
  { onError, signal, tally }: Job,
): AsyncGenerator<readonly Result[]> {
  const total = pipeline.epochs * dataset.length;
  for (let start = 0; start < total; start += IMAGES_IN_FLIGHT) {
    signal?.throwIfAborted();
    const tallies = Array.from({ length: Math.min(IMAGES_IN_FLIGHT, total - start) }, createTally);
    const running = tallies.map((own, i) => {
      const [epoch, index] = [Math.floor((start + i) / dataset.length), (start + i) % dataset.length];
      return pipeline.run({ dataset, onError, stage: STAGE, finish }, { index, epoch, slot: index, attempt: 0 }, own);
    });
    for (const [i, { results, error }] of (await Promise.all(running)).entries()) {
      if (error) throw error;
      mergeTally(tally, tallies[i]);
      yield results;
    }
  }
}

/** Settles a sample, and counts and takes out what the format cannot hold. */
export function writable(sample: Sample, writer: Writer): Sample {
  const instances = sample.instances.filter((instance) => !isVoid(instance));
  if (instances.length < sample.instances.length) {
    warn(sample.context.tally, 'VOID_NOT_WRITTEN', 'an image has void pixels, which will read as background');
  }
  let kept = settle({ ...sample, instances });
  for (const reason of new Set(kept.instances.map((instance) => writer.reasonToDrop(instance)))) {
    if (reason) kept = keepInstances(kept, reason, (instance) => writer.reasonToDrop(instance) !== reason);
  }
  return kept;
}

export async function* makeViews(dataset: Dataset, job: Job, advance: () => void): AsyncGenerator<View> {
  const { writer, skipEmpty, pipeline = NO_PIPELINE } = job;
  async function encode(emitted: readonly Sample[], source: Sample): Promise<View[]> {
    const views: View[] = [];
    for (const sample of emitted.map((each) => writable(each, writer))) {
      if (skipEmpty && sample.instances.length === 0) {
        count(sample.context.tally.skippedSamples, 'empty');
        continue;
      }
      const untouched = sample.layers === source.layers && showsItsSource(sample);
      const image = untouched ? losslessImage(sample, (file) => writer.takes(file)) : renderImage(sample, job);
      views.push({ sample, image: await image });
    }
    return views;
  }
  for await (const views of runImages(dataset, pipeline, encode, job)) {
    yield* views;
    advance();
  }
}
