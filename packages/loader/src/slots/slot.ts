import { count, createContext, createRandom, createTally, locateError, MasklineError, placeOf } from '@maskline/core';
import { serializeError, stringifyJson, warn } from '@maskline/core';
import type { Context, Dataset, ErrorPlace, Pipeline, Sample, SerializedError, Tally } from '@maskline/core';
import { lastValueFrom, of, tap, toArray } from 'rxjs';
import type { Activity } from './activity.js';
import type { Groups } from '../order/groups.js';
import type { Settings } from '../options.js';
import type { BatchPlan } from '../order/schedule.js';
import type { StageClock } from './stage-clock.js';

export type SampleSource = Pick<Dataset, 'length' | 'get' | 'summary'>;

/** What filling a slot depends on, as data that can cross threads. */
export interface SlotRules extends Pick<Settings, 'seed' | 'evaluation' | 'onError'> {
  readonly groups: Groups;
}

export interface Workbench extends SlotRules {
  readonly dataset: SampleSource;
  readonly pipeline: Pipeline;
  readonly activity: Activity;
  readonly clocks: Readonly<Record<'dataset' | 'transforms', StageClock>>;
}

export interface FilledSlot {
  readonly samples: readonly Sample[];
  readonly tally: Tally;
  /** The first error of each file that was skipped. */
  readonly badFiles: ReadonlyMap<string, SerializedError>;
  readonly error?: MasklineError;
}

const MAX_ATTEMPTS = 1000;

/** After these, substitutes come from the whole dataset: a small aspect group may have no usable image. */
const ATTEMPTS_IN_GROUP = 32;

/** Tries the slot's own image, then substitutes, until one gives samples. Never rejects. */
export async function fillSlot(
  bench: Workbench,
  plan: BatchPlan,
  position: number,
  wanted: () => boolean,
): Promise<FilledSlot> {
  const { seed, evaluation, dataset } = bench;
  const { slot, index: ownIndex } = plan.slots[position];
  const tally = createTally();
  const badFiles = new Map<string, SerializedError>();
  const nothing = { samples: [], tally, badFiles };
  const partners = { length: dataset.length, get: (index: number) => getLocated(dataset, index) };
  let ownPlace: ErrorPlace | undefined;
  for (let attempt = 0; attempt < MAX_ATTEMPTS && wanted(); attempt++) {
    const index = attempt === 0 ? ownIndex : drawSubstitute(bench, plan, slot, attempt);
    const context = createContext({ seed, epoch: plan.epoch, slot, attempt, evaluation, tally, partners });
    const skippedBefore = total(tally.skippedSamples);
    const { samples, place, error } = await bench.activity.onSample(position, index, () =>
      tryImage(bench, index, context),
    );
    ownPlace ??= place;
    if (samples.length > 0) return { samples, tally, badFiles };
    if (error) {
      if (error.kind !== 'data' || bench.onError === 'fail') return { ...nothing, error };
      const name = nameOfBadFile(error, index);
      if (!badFiles.has(name)) badFiles.set(name, serializeError(error));
      count(tally.skippedSamples, 'bad-data');
      warn(tally, error.code, error.message);
      if (evaluation) return nothing;
    } else if (evaluation) {
      return { ...nothing, error: filteredInEvaluation(place) };
    } else if (total(tally.skippedSamples) === skippedBefore) {
      // A plain RxJS filter gives no reason of its own.
      count(tally.skippedSamples, 'filtered');
    }
  }
  return { ...nothing, error: noUsableSample(tally, ownPlace, [...badFiles.values()][0]) };
}

const total = (table: Record<string, number>): number => Object.values(table).reduce((sum, n) => sum + n, 0);

function drawSubstitute({ seed, dataset, groups }: Workbench, plan: BatchPlan, slot: number, attempt: number): number {
  const random = createRandom('loader substitute', seed, plan.epoch, slot, attempt);
  if (attempt > ATTEMPTS_IN_GROUP) return random.integer(0, dataset.length - 1);
  const members = groups[plan.group];
  return members[random.integer(0, members.length - 1)];
}

interface Attempt {
  readonly samples: readonly Sample[];
  readonly place: ErrorPlace;
  readonly error?: MasklineError;
}

async function tryImage({ dataset, pipeline, clocks }: Workbench, index: number, context: Context): Promise<Attempt> {
  let place: ErrorPlace = {};
  let stage = 'dataset';
  let leave: (() => void) | undefined = clocks.dataset.enter(context.tally);
  // Called before any await that can be avoided, or the time of other slots would be counted too.
  const moveOnTo = (next: string, clock?: StageClock): void => {
    leave?.();
    [stage, leave] = [next, clock?.enter(context.tally)];
  };
  try {
    const got = dataset.get(index);
    const sample = { ...('then' in got ? await got : got), context };
    place = placeOf(sample);
    moveOnTo('transforms', clocks.transforms);
    const finished = tap<Sample[]>(() => moveOnTo('collate'));
    const emitted = await lastValueFrom(of(sample).pipe(pipeline.transforms, toArray(), finished));
    // All are awaited, so that the error reported is the first in order and not the first in time.
    const prepared = await Promise.allSettled(emitted.map(async (each) => pipeline.collate.prepare(each)));
    const samples = prepared.map((result) => {
      if (result.status === 'rejected') throw result.reason;
      return result.value;
    });
    return { samples, place };
  } catch (thrown) {
    leave?.();
    const known = stage === 'dataset' ? summaryPlace(dataset, index) : place;
    return { samples: [], place: known, error: locateError(thrown, { stage, ...known }) };
  }
}

/** Names the image that failed, so that a bad partner is not blamed on the sample that drew it. */
export async function getLocated(dataset: SampleSource, index: number): Promise<Sample> {
  try {
    return await dataset.get(index);
  } catch (error) {
    throw locateError(error, { stage: 'dataset', ...summaryPlace(dataset, index) });
  }
}

export function summaryPlace(dataset: SampleSource, index: number): ErrorPlace {
  const summary = dataset.summary?.(index);
  return summary ? { file: summary.file, imageId: summary.imageId } : {};
}

function nameOfBadFile({ stage, file, imageId }: MasklineError, index: number): string {
  // The file that cannot be decoded may be a partner's, while the id is that of the sample that drew it.
  if (stage === 'decode' && file !== undefined && file !== '<memory>') return file;
  // Otherwise the file may be one that holds the annotations of all images.
  const image = imageId === undefined ? `index ${index}` : `image ${stringifyJson(imageId)}`;
  return file === undefined ? image : `${file}, ${image}`;
}

function filteredInEvaluation(place: ErrorPlace): MasklineError {
  const reason = 'the transforms gave no sample, but evaluation needs every image; leave filters out in evaluation';
  return new MasklineError('FILTERED_IN_EVALUATION', reason, { stage: 'loader', ...place, kind: 'usage' });
}

function noUsableSample({ skippedSamples }: Tally, place?: ErrorPlace, firstBad?: SerializedError): MasklineError {
  const advice = firstBad ? `the first bad file said: ${firstBad.reason}` : 'loosen the filters';
  const reason = `${MAX_ATTEMPTS} images in a row were skipped, ${stringifyJson(skippedSamples)}; ${advice}`;
  return new MasklineError('NO_USABLE_SAMPLE', reason, { stage: 'loader', ...place, actual: skippedSamples });
}
