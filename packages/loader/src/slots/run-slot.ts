import { count, locateError, placeOf, warn, type DatasetInfo } from '@maskline/core';
import type { Context, ErrorPlace, MasklineError, Sample, Tally, Transform } from '@maskline/core';
import { createContext, type PictureMemory, infoOf } from '@maskline/core/engine';
import { locatePluginError } from '@maskline/core/plugin';
import { lastValueFrom, of, tap, toArray } from 'rxjs';
import { blame } from './blame.js';
import { getSample, type SampleSource, summaryPlace } from './locate.js';
import { type BadImage, SlotSources } from './slot-sources.js';
import type { StageClock } from './stage-clock.js';

/** All that is the same for every slot of a run. */
export interface SlotJob<Result> {
  readonly dataset: SampleSource;
  /** For `context.dataset`. Default: what `dataset` tells, if it has categories. */
  readonly info?: DatasetInfo;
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
export interface SlotTry extends Pick<Context, 'epoch' | 'slot' | 'attempt' | 'firstSlotOfBatch'> {
  readonly index: number;
  /** The indices that a `recent` partner is drawn from. Default: the whole dataset. */
  readonly recent?: () => Promise<readonly number[]>;
}

export interface SlotResult<Result> {
  /** Empty if the image failed, or was skipped or filtered out. */
  readonly results: readonly Result[];
  readonly place: ErrorPlace;
  /** The fault of the data for which the image was skipped. */
  readonly skipped?: MasklineError;
  /** The partners that others stood in for. */
  readonly badPartners?: readonly BadImage[];
  /** What must end the run. */
  readonly error?: MasklineError;
}

/** Takes one image through the transforms and the last stage, and counts why if it gives nothing. Never rejects. */
export async function runSlot<Result>(
  job: SlotJob<Result>,
  { index, recent, ...position }: SlotTry,
  tally: Tally,
): Promise<SlotResult<Result>> {
  const { dataset, info = infoOf(dataset), seed, evaluation, pictures } = job;
  const skips = job.onError === 'skip';
  const sources = new SlotSources(dataset, skips ? [seed, position.epoch, position.slot, position.attempt] : undefined);
  const partners = { ...sources.partners, recent };
  const context = createContext({ seed, ...position, evaluation, tally, partners, dataset: info, pictures });
  const skippedBefore = total(tally.skippedSamples);
  const { results, place, error } = await outlastBadPartners(job, index, context, sources);
  // The context lives until the batch is made, and must not keep partners that were passed over.
  sources.given.clear();
  // A plain RxJS filter gives no reason of its own.
  if (!error && results.length === 0 && total(tally.skippedSamples) === skippedBefore) {
    count(tally.skippedSamples, 'filtered');
  }
  const { badPartners } = sources;
  for (const partner of badPartners) countBad(tally, 'bad-partner', partner.error);
  if (error?.kind !== 'data' || !skips) return { results, place, badPartners, error };
  countBad(tally, 'bad-data', error);
  return { results, place, badPartners, skipped: error };
}

function countBad(tally: Tally, reason: string, { code, message }: MasklineError): void {
  count(tally.skippedSamples, reason);
  warn(tally, code, message);
}

/**
 * A partner's file fails only when the whole sample is decoded. The stages then run again with the same draws, and
 * another image in its place. So a sound run pays nothing, and a partner that is cropped away is never read.
 */
async function outlastBadPartners<Result>(
  job: SlotJob<Result>,
  index: number,
  context: Context,
  sources: SlotSources,
): Promise<SlotResult<Result>> {
  const { tally } = context;
  for (;;) {
    const { droppedInstances, skippedSamples, lostKeypoints } = tally;
    const before = { droppedInstances: { ...droppedInstances }, skippedSamples: { ...skippedSamples }, lostKeypoints };
    const result = await runStages(job, index, context, sources);
    if (!result.error) return result;
    const { error, culprit = index } = blame(result.error, sources.given);
    const goesOn = job.onError === 'skip' && culprit !== index && sources.reject({ index: culprit, error });
    if (!goesOn) return { ...result, error };
    Object.assign(tally, before);
  }
}

const total = (table: Record<string, number>): number => Object.values(table).reduce((sum, n) => sum + n, 0);

async function runStages<Result>(
  job: SlotJob<Result>,
  index: number,
  context: Context,
  { given }: SlotSources,
): Promise<SlotResult<Result>> {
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
    const got = given.get(index) ?? getSample(dataset, index);
    const own = 'then' in got ? await got : got;
    given.set(index, own);
    const sample = { ...own, context };
    place = placeOf(sample);
    moveOnTo('transforms', clocks?.transforms);
    const finished = tap<Sample[]>(() => moveOnTo(job.stage));
    const emitted = await lastValueFrom(of(sample).pipe(job.transforms, toArray(), finished));
    return { results: await job.finish(emitted, sample), place };
  } catch (thrown) {
    leave?.();
    const known = stage === 'dataset' ? summaryPlace(dataset, index) : place;
    const locate = stage === 'dataset' ? locateError : locatePluginError;
    return { results: [], place: known, error: locate(thrown, { stage, ...known }) };
  }
}
