import { count, locateError, placeOf, warn } from '@maskline/core';
import type { Context, ErrorPlace, MasklineError, Sample, Tally, Transform } from '@maskline/core';
import { createContext, type PictureMemory } from '@maskline/core/engine';
import { lastValueFrom, of, tap, toArray } from 'rxjs';
import { getLocated, type SampleSource, summaryPlace } from './locate.js';
import type { StageClock } from './stage-clock.js';

/** All that is the same for every slot of a run. */
export interface SlotJob<Result> {
  readonly dataset: SampleSource;
  readonly transforms: Transform;
  readonly seed: number;
  readonly evaluation: boolean;
  readonly onError: 'fail' | 'skip';
  /** The last stage's name, for errors. */
  readonly stage: string;
  /** The last stage. It should decode, so that a bad file fails while it can still be skipped. */
  finish(emitted: readonly Sample[], source: Sample): Promise<Result[]>;
  readonly pictures?: PictureMemory;
  readonly clocks?: Readonly<Record<'dataset' | 'transforms', StageClock>>;
}

/** An image, and its place in the run. */
export interface SlotTry extends Pick<Context, 'epoch' | 'slot' | 'attempt'> {
  readonly index: number;
}

export interface SlotResult<Result> {
  /** Empty if the image failed, or was skipped or filtered out. */
  readonly results: readonly Result[];
  readonly place: ErrorPlace;
  /** The fault of the data for which the image was skipped. */
  readonly skipped?: MasklineError;
  /** What must end the run. */
  readonly error?: MasklineError;
}

/** Takes one image through the transforms and the last stage, and counts why if it gives nothing. Never rejects. */
export async function runSlot<Result>(
  job: SlotJob<Result>,
  { index, ...position }: SlotTry,
  tally: Tally,
): Promise<SlotResult<Result>> {
  const { dataset, seed, evaluation, pictures } = job;
  const partners = { length: dataset.length, get: (partner: number) => getLocated(dataset, partner) };
  const skippedBefore = total(tally.skippedSamples);
  const result = await runStages(
    job,
    index,
    createContext({ seed, ...position, evaluation, tally, partners, pictures }),
  );
  const { results, place, error } = result;
  if (error?.kind === 'data' && job.onError === 'skip') {
    count(tally.skippedSamples, 'bad-data');
    warn(tally, error.code, error.message);
    return { results, place, skipped: error };
  }
  // A plain RxJS filter gives no reason of its own.
  if (!error && results.length === 0 && total(tally.skippedSamples) === skippedBefore) {
    count(tally.skippedSamples, 'filtered');
  }
  return result;
}

const total = (table: Record<string, number>): number => Object.values(table).reduce((sum, n) => sum + n, 0);

async function runStages<Result>(job: SlotJob<Result>, index: number, context: Context): Promise<SlotResult<Result>> {
  const { dataset, clocks } = job;
  let place: ErrorPlace = {};
  let stage = 'dataset';
  let leave = clocks?.dataset.enter(context.tally);
  // Called before any await that can be avoided, or the time of other slots would be counted too.
  const moveOnTo = (next: string, clock?: StageClock): void => {
    leave?.();
    [stage, leave] = [next, clock?.enter(context.tally)];
  };
  try {
    const got = dataset.get(index);
    const sample = { ...('then' in got ? await got : got), context };
    place = placeOf(sample);
    moveOnTo('transforms', clocks?.transforms);
    const finished = tap<Sample[]>(() => moveOnTo(job.stage));
    const emitted = await lastValueFrom(of(sample).pipe(job.transforms, toArray(), finished));
    return { results: await job.finish(emitted, sample), place };
  } catch (thrown) {
    leave?.();
    const known = stage === 'dataset' ? summaryPlace(dataset, index) : place;
    return { results: [], place: known, error: locateError(thrown, { stage, ...known }) };
  }
}
