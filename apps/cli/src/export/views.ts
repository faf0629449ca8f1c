import { createTally, type Sample, settle, type Tally, type Transform } from '@maskline/core';
import { mergeTally } from '@maskline/core/engine';
import type { OpenDataset } from '@maskline/datasets';
import { runSlot } from '@maskline/loader/engine';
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
  const slots = {
    ...job,
    stage: 'export',
    finish: (emitted: readonly Sample[], source: Sample) => encode(emitted, source, job),
  };
  for (let start = 0; start < total; start += IMAGES_IN_FLIGHT) {
    signal.throwIfAborted();
    const tallies = Array.from({ length: Math.min(IMAGES_IN_FLIGHT, total - start) }, createTally);
    const running = tallies.map((tally, i) => {
      const [epoch, index] = [Math.floor((start + i) / dataset.length), (start + i) % dataset.length];
      return runSlot(slots, { index, epoch, slot: index, attempt: 0 }, tally);
    });
    for (const [i, { results, error }] of (await Promise.all(running)).entries()) {
      if (error) throw error;
      mergeTally(job.tally, tallies[i]);
      yield* results;
      progress.advance();
    }
  }
}

async function encode(emitted: readonly Sample[], source: Sample, encoding: Encoding): Promise<View[]> {
  const views: View[] = [];
  for (const sample of emitted.map(settle)) {
    const untouched = sample.layers === source.layers;
    views.push({ sample, image: await (untouched ? losslessImage(sample) : renderImage(sample, encoding)) });
  }
  return views;
}
