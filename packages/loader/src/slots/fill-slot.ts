import { createRandom, createTally, MasklineError, stringifyJson } from '@maskline/core';
import type { ErrorPlace, Sample, Tally } from '@maskline/core';
import { type SerializedError, serializeError } from '@maskline/core/engine';
import type { Groups } from '../order/groups.js';
import type { BatchPlan } from '../order/schedule.js';
import type { Activity } from './activity.js';
import { runSlot, type SlotJob, type SlotTry } from './run-slot.js';

export interface Workbench extends SlotJob<Sample> {
  readonly groups: Groups;
  readonly activity: Activity;
  /** Resolves when this thread keeps the pictures that it decodes. */
  wantRecent(): Promise<void>;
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
  const { slot, index: ownIndex } = plan.slots[position];
  const tally = createTally();
  const badFiles = new Map<string, SerializedError>();
  const nothing = { samples: [], tally, badFiles };
  const recent = recentOf(bench, plan, position);
  let ownPlace: ErrorPlace | undefined;
  for (let attempt = 0; attempt < MAX_ATTEMPTS && wanted(); attempt++) {
    const index = attempt === 0 ? ownIndex : drawSubstitute(bench, plan, slot, attempt);
    const {
      results,
      place,
      badPartners = [],
      skipped,
      error,
    } = await bench.activity.onSample(position, index, () =>
      runSlot(bench, { index, epoch: plan.epoch, slot, attempt, firstSlotOfBatch: plan.slots[0].slot, recent }, tally),
    );
    ownPlace ??= place;
    for (const bad of skipped ? [...badPartners, { index, error: skipped }] : badPartners) {
      const name = nameOfBadFile(bad.error, bad.index);
      if (!badFiles.has(name)) badFiles.set(name, serializeError(bad.error));
    }
    if (results.length > 0 || error) return { samples: results, tally, badFiles, error };
    if (bench.evaluation) return skipped ? nothing : { ...nothing, error: filteredInEvaluation(place) };
  }
  return { ...nothing, error: noUsableSample(tally, ownPlace, [...badFiles.values()][0]) };
}

/** From the order alone: a substitute is known only to the thread that needed it. */
function recentOf(bench: Workbench, { earlier, slots }: BatchPlan, position: number): SlotTry['recent'] {
  if (!earlier) return undefined;
  return async () => {
    await bench.wantRecent();
    return [...earlier, ...slots.slice(0, position).map(({ index }) => index)].slice(position);
  };
}

function drawSubstitute({ seed, dataset, groups }: Workbench, plan: BatchPlan, slot: number, attempt: number): number {
  const random = createRandom('loader substitute', seed, plan.epoch, slot, attempt);
  if (attempt > ATTEMPTS_IN_GROUP) return random.integer(0, dataset.length - 1);
  const members = plan.nearby ?? groups[plan.group];
  return members[random.integer(0, members.length - 1)];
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
