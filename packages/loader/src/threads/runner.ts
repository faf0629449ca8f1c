import { type Dataset, MasklineError } from '@maskline/core';
import type { Ticket } from '../memory/owner.js';
import type { Activity } from '../slots/activity.js';
import type { Outcome } from '../slots/batch-maker.js';
import type { BatchPlan } from '../order/schedule.js';
import { summaryPlace } from '../slots/locate.js';

/** Where batches are made: on worker threads, or on this one. */
export interface Runner {
  readonly started: Promise<unknown>;
  /** Never rejects, and never settles if its thread is lost. */
  submit(plan: BatchPlan, ticket: Ticket): Promise<Outcome>;
  /** Sends released memory to the batches under way that have none yet. */
  offerSpares(): void;
  /** Gives up all that was submitted. */
  cancel(): void;
  /** The error for a batch that does not come. */
  overdue(plan: BatchPlan, problem: string): MasklineError;
  /** Ends in bounded time. */
  close(): Promise<void>;
}

const NAMES_SHOWN = 8;

interface Incident {
  readonly code: string;
  readonly problem: string;
  readonly dataset: Dataset;
  readonly activity?: Activity;
  /** The oldest batch that the thread owes. */
  readonly plan?: BatchPlan;
  readonly cause?: unknown;
}

/** An error that names the sample that a thread was working on, or else its batch. */
export function blame({ code, problem, dataset, activity, plan, cause }: Incident): MasklineError {
  const details = { stage: 'loader', kind: 'run', cause } as const;
  const index = activity?.suspect;
  if (index !== undefined) {
    return new MasklineError(code, `${problem}, at dataset index ${index}`, {
      ...details,
      ...summaryPlace(dataset, index),
    });
  }
  if (!plan) return new MasklineError(code, problem, details);
  const shown = plan.slots.slice(0, NAMES_SHOWN);
  const names = shown.map((slot) => summaryPlace(dataset, slot.index).file ?? `dataset index ${slot.index}`);
  const more = plan.slots.length > NAMES_SHOWN ? ' and more' : '';
  return new MasklineError(code, `${problem}, in the batch of ${names.join(', ')}${more}`, details);
}
