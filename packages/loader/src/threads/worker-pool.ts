import type { MasklineError } from '@maskline/core';
import type { MemoryOwner, Ticket } from '../memory/owner.js';
import type { Settings } from '../options.js';
import type { BatchPlan } from '../order/schedule.js';
import type { Outcome } from '../slots/batch-maker.js';
import { isModule, moduleUrl } from '../slots/load-pipeline.js';
import type { WorkerSetup } from './messages.js';
import { blame, type Runner } from './runner.js';
import { GRACE, type Job, type Services, WorkerHandle } from './worker-handle.js';

/** One to assemble and one to decode, so that a worker never waits for the main thread. */
const JOBS_PER_WORKER = 2;

const living = new Set<WorkerHandle>();

/** Node terminates workers when the process exits, so those of an unclosed loader finish their native calls first. */
function settleBeforeExit(): void {
  const until = performance.now() + GRACE;
  for (const { activity } of living) activity.cancelWork();
  for (const { activity } of living) activity.blockWhileBusy(until);
}

/** Gives each batch to the worker with the least to do. */
export class WorkerPool implements Runner {
  readonly started: Promise<unknown>;
  private workers: WorkerHandle[];
  private waiting: Job[] = [];

  constructor(
    private readonly settings: Settings,
    terms: Pick<WorkerSetup, 'rules' | 'memory'>,
    private readonly owner: MemoryOwner,
    services: Services,
  ) {
    const { dataset, pipeline, options, collate, evaluation, host, compact } = settings;
    const setup = {
      ...terms,
      source: { pipeline: isModule(pipeline) ? moduleUrl(pipeline).href : pipeline, options, collate, evaluation },
      consumer: { host: host && { module: host.module, data: host.data }, compact },
      dataset: { length: dataset.length, shared: dataset.shared },
    };
    this.workers = Array.from({ length: settings.workers }, () => new WorkerHandle(settings, setup, services));
    this.started = Promise.all(this.workers.map((worker) => worker.started));
    if (living.size === 0) process.on('exit', settleBeforeExit);
    for (const worker of this.workers) living.add(worker);
  }

  submit(plan: BatchPlan, ticket: Ticket): Promise<Outcome> {
    return new Promise((resolve) => {
      const finish: Job['finish'] = (outcome, unused) => {
        if (unused) this.owner.keep(unused);
        this.dispatch();
        resolve(outcome);
      };
      this.waiting.push({ plan, ticket, finish });
      this.dispatch();
    });
  }

  /** Each worker's first job comes before any second one, since it needs its memory sooner. */
  offerSpares(): void {
    for (let round = 0; round < JOBS_PER_WORKER; round++) {
      for (const worker of this.workers) if (round < worker.jobs.size) worker.supply([...worker.jobs.keys()][round]);
    }
  }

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
    [this.workers, this.waiting] = [[], []];
    await Promise.all(workers.map((worker) => worker.stop()));
    for (const worker of workers) living.delete(worker);
    if (living.size === 0) process.off('exit', settleBeforeExit);
  }

  /** In rounds, so that no worker gets a second job while another lacks its first. */
  private dispatch(): void {
    for (let round = 1; round <= JOBS_PER_WORKER; round++) {
      for (const worker of this.workers) {
        const job = worker.jobs.size < round ? this.waiting.shift() : undefined;
        if (job) worker.start(job);
      }
    }
    this.offerSpares();
  }
}
