import type { Dataset, Pipeline } from '@maskline/core';
import type { ThreadMemory } from '../memory/thread-memory.js';
import { Activity } from '../slots/activity.js';
import { BatchMaker, type SlotRules } from '../slots/batch-maker.js';
import { blame, type Runner } from './runner.js';

/** Makes batches on the calling thread. */
export function createInlineRunner(
  { dataset, batchSize }: { readonly dataset: Dataset; readonly batchSize: number },
  rules: SlotRules,
  pipeline: Pipeline,
  memory: ThreadMemory,
): Runner {
  const activity = Activity.forBatchesOf(batchSize);
  const maker = new BatchMaker({ ...rules, dataset, activity }, pipeline, memory);
  return {
    started: Promise.resolve(),
    submit: (plan, ticket) => maker.make(plan, activity.generation, ticket),
    // A batch on this thread takes its spare when it needs it.
    offerSpares: () => undefined,
    cancel: () => activity.cancelWork(),
    overdue: (plan, problem) => blame({ code: 'TIMEOUT', problem, dataset, activity, plan }),
    close: () => Promise.resolve(activity.cancelWork()),
  };
}
