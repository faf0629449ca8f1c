import type { MasklineError, NamedBuffers } from '@maskline/core';
import type { Outcome } from '../slots/batch-maker.js';
import type { Groups } from '../order/groups.js';
import { moduleUrl } from '../slots/load-pipeline.js';
import type { Settings } from '../options.js';
import { blame, type Runner } from './runner.js';
import type { BatchPlan } from '../order/schedule.js';
import { GRACE, type Job, WorkerHandle } from './worker-handle.js';

/** One to assemble and one to decode, so that a worker never waits for the main thread. */
const JOBS_PER_WORKER = 2;

const MOST_HELD_SHARED = 4;

const living = new Set<WorkerHandle>();

/** Node terminates workers when the process exits, so those of an unclosed loader finish their native calls first. */
function settleBeforeExit(): void {
  const until = performance.now() + GRACE;
  for (const { activity } of living) activity.cancelWork();
  for (const { activity } of living) activity.blockWhileBusy(until);
}

/** Gives each batch to the worker with the least to do, and released buffers to the one that needs them next. */
export class WorkerPool implements Runner {
  readonly started: Promise<unknown>;
  private workers: WorkerHandle[];
  private waiting: Job[] = [];
  private freeBuffers: NamedBuffers[] = [];
  /** Batches that were made and have not come back. */
  private unreleased = 0;

  constructor(
    private readonly settings: Settings,
    groups: Groups,
    fail: (error: MasklineError) => void,
  ) {
    const { dataset, options, collate, seed, evaluation, onError, host, readOnlyMasks } = settings;
    const setup = {
      source: { pipeline: moduleUrl(settings.pipeline as string | URL).href, options, collate, evaluation },
      host: host && { module: host.module, data: host.data },
      rules: { seed, evaluation, onError, groups },
      readOnlyMasks,
      dataset: { length: dataset.length, shared: dataset.shared },
    };
    this.workers = Array.from({ length: settings.workers }, () => new WorkerHandle(settings, setup, fail));
    this.started = Promise.all(this.workers.map((worker) => worker.started));
    if (living.size === 0) process.on('exit', settleBeforeExit);
    for (const worker of this.workers) living.add(worker);
  }

  submit(plan: BatchPlan): Promise<Outcome> {
    return new Promise((resolve) => {
      const finish = (outcome: Outcome): void => {
        if (outcome.data) this.unreleased++;
        this.dispatch();
        resolve(outcome);
      };
      this.waiting.push({ plan, finish });
      this.dispatch();
    });
  }

  readonly recycle = (buffers: NamedBuffers): void => {
    this.unreleased--;
    const wanted = this.workers.length > 0 && this.freeBuffers.length <= this.deepestQueue + 1;
    if (wanted && Object.keys(buffers).length > 0) this.freeBuffers.push(buffers);
    this.dispatch();
  };

  cancel(): void {
    this.waiting = [];
    for (const worker of this.workers) worker.activity.cancelWork();
  }

  overdue(plan: BatchPlan, problem: string): MasklineError {
    const owner = this.workers.find(({ jobs }) => [...jobs.values()].some((job) => job.plan === plan));
    // With no owner, the batch is waiting behind cancelled work that never ended.
    const stuck = owner ?? this.workers.find(({ jobs }) => jobs.size > 0);
    return (
      stuck?.blame('TIMEOUT', problem) ?? blame({ code: 'TIMEOUT', problem, dataset: this.settings.dataset, plan })
    );
  }

  async close(): Promise<void> {
    const { workers } = this;
    [this.workers, this.waiting, this.freeBuffers] = [[], [], []];
    await Promise.all(workers.map((worker) => worker.stop()));
    for (const worker of workers) living.delete(worker);
    if (living.size === 0) process.off('exit', settleBeforeExit);
  }

  private get deepestQueue(): number {
    return this.settings.prefetch ?? JOBS_PER_WORKER * this.workers.length + 1;
  }

  /** V8 does not count shared memory, so it would not collect such batches for a caller who never releases them. */
  private get mayShare(): boolean {
    return this.settings.sharedBuffers && this.unreleased < this.deepestQueue + MOST_HELD_SHARED;
  }

  /** In rounds, so that no worker gets a second of anything while another lacks its first. */
  private dispatch(): void {
    for (let round = 1; round <= JOBS_PER_WORKER; round++) {
      for (const worker of this.workers) {
        const job = worker.jobs.size < round ? this.waiting.shift() : undefined;
        const needsBuffers = worker.spareBuffers < round && (job || worker.jobs.size >= round);
        const buffers = needsBuffers ? this.freeBuffers.pop() : undefined;
        if (buffers) worker.supply(buffers);
        if (job) worker.start(job, this.mayShare);
      }
    }
  }
}
