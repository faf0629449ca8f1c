import { applyTransform, count, createContext, createTally, locateError, mergeTally } from '@maskline/core';
import { placeOf, type Sample, settle, type Tally, type Transform, warn } from '@maskline/core';
import type { OpenDataset } from '@maskline/datasets';
import type { Progress } from '../output/progress.js';
import { type Encoding, type ImageFile, losslessImage, renderImage } from './images.js';

/** One image of the export. */
export interface View {
  /** Settled. */
  readonly sample: Sample;
  readonly image: ImageFile;
}

export interface ExportJob extends Encoding {
  readonly dataset: OpenDataset;
  readonly transforms: Transform;
  readonly seed: number;
  readonly epochs: number;
  readonly evaluation: boolean;
  readonly onError: 'fail' | 'skip';
  readonly tally: Tally;
  readonly signal: AbortSignal;
  readonly progress: Progress;
}

/** Enough to keep the decoders and encoders busy, and few enough to bound memory. */
const IMAGES_IN_FLIGHT = 4;

/** All that the transforms make of each image, in dataset order, once for each epoch. */
export async function* makeViews(job: ExportJob): AsyncGenerator<View> {
  const { dataset, epochs, signal, progress } = job;
  const total = epochs * dataset.length;
  for (let start = 0; start < total; start += IMAGES_IN_FLIGHT) {
    signal.throwIfAborted();
    const tallies = Array.from({ length: Math.min(IMAGES_IN_FLIGHT, total - start) }, createTally);
    // All settle first, so that counts and errors come in the dataset's order.
    const results = await Promise.allSettled(tallies.map((tally, i) => viewsAt(start + i, job, tally)));
    for (const [i, result] of results.entries()) {
      if (result.status === 'rejected') throw result.reason;
      mergeTally(job.tally, tallies[i]);
      yield* result.value;
      progress.advance();
    }
  }
}

async function viewsAt(position: number, job: ExportJob, tally: Tally): Promise<View[]> {
  const { dataset, transforms, seed, evaluation } = job;
  const [epoch, slot] = [Math.floor(position / dataset.length), position % dataset.length];
  const context = createContext({ seed, epoch, slot, evaluation, tally, partners: dataset });
  let source: Sample | undefined;
  try {
    source = { ...dataset.get(slot), context };
    const views: View[] = [];
    for (const emitted of await applyTransform(transforms, source)) {
      const sample = settle(emitted);
      const untouched = sample.layers === source.layers;
      views.push({ sample, image: await (untouched ? losslessImage(sample) : renderImage(sample, job)) });
    }
    if (views.length === 0 && Object.keys(tally.skippedSamples).length === 0) count(tally.skippedSamples, 'filtered');
    return views;
  } catch (thrown) {
    const error = locateError(thrown, source ? placeOf(source) : {});
    if (error.kind !== 'data' || job.onError === 'fail') throw error;
    count(tally.skippedSamples, 'bad-data');
    warn(tally, error.code, error.message);
    return [];
  }
}
