import { createBufferPool, type Pipeline } from '@maskline/core';
import { Activity } from '../slots/activity.js';
import { BatchMaker } from '../slots/batch-maker.js';
import type { Groups } from '../order/groups.js';
import type { Settings } from '../options.js';
import { blame, type Runner } from './runner.js';

/** Makes batches on the calling thread. */
export function createInlineRunner(settings: Settings, groups: Groups, pipeline: Pipeline): Runner {
  const { dataset, seed, evaluation, onError } = settings;
  const activity = Activity.forBatchesOf(settings.batchSize);
  const maker = new BatchMaker({ dataset, seed, evaluation, onError, groups, pipeline, activity });
  let pool: ReturnType<typeof createBufferPool> | undefined = createBufferPool();
  return {
    started: Promise.resolve(),
    submit: (plan) => maker.make(plan, activity.generation, (pool ?? createBufferPool()).allocate),
    recycle: (buffers) => pool?.recycle(buffers),
    cancel: () => activity.cancelWork(),
    overdue: (plan, problem) => blame({ code: 'TIMEOUT', problem, dataset, activity, plan }),
    close() {
      activity.cancelWork();
      pool = undefined;
      return Promise.resolve();
    },
  };
}
