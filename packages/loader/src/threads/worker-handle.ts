import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { deserializeError, locateError, serializeError } from '@maskline/core';
import type { Dataset, MasklineError, NamedBuffers } from '@maskline/core';
import { Activity } from '../slots/activity.js';
import type { Outcome } from '../slots/batch-maker.js';
import { type FromWorker, isTransferable, type ToWorker, type WorkerSetup } from './messages.js';
import type { Settings } from '../options.js';
import { blame } from './runner.js';
import type { BatchPlan } from '../order/schedule.js';
import { getLocated } from '../slots/slot.js';
import { listDirt, noteDirt } from '../memory/zeroing.js';

export interface Job {
  readonly plan: BatchPlan;
  readonly finish: (outcome: Outcome) => void;
}

/** How long a thread gets to finish its native calls, and then to end, in milliseconds. */
export const GRACE = 1500;

// A worker inherits its parent's flags, which loaders such as `--import tsx` need. But under `--input-type`
// Node refuses a file as the entry point, so the entry point is a line that imports the file.
const ENTRY = `import ${JSON.stringify(new URL('./worker.js', import.meta.url).href)}`;

/** The main thread's side of one worker. */
export class WorkerHandle {
  readonly activity: Activity;
  readonly started: Promise<void>;
  readonly jobs = new Map<number, Job>();
  /** Sets of buffers that the worker was sent and has not used. */
  spareBuffers = 0;
  private readonly dataset: Dataset;
  private readonly worker: Worker;
  private jobsSent = 0;
  private alive = true;

  constructor(settings: Settings, setup: Omit<WorkerSetup, 'activity'>, fail: (error: MasklineError) => void) {
    this.dataset = settings.dataset;
    this.activity = Activity.forBatchesOf(settings.batchSize);
    this.worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(ENTRY)}`), {
      workerData: { ...setup, activity: this.activity.memory } satisfies WorkerSetup,
    });
    this.started = new Promise((resolve) => {
      this.worker.on('message', (message: FromWorker) => {
        if (message.type === 'started') resolve();
        else if (message.type === 'failed') fail(deserializeError(message.error));
        else if (message.type === 'get') void this.sendSample(message.id, message.index);
        else this.receive(message);
      });
    });
    this.worker.on('error', (cause: unknown) => {
      fail(this.blame('WORKER_DIED', `a worker threw "${locateError(cause, {}).reason}"`, cause));
    });
    this.worker.on('exit', (status) => {
      this.alive = false;
      fail(this.blame('WORKER_DIED', `a worker exited with status ${status}`));
    });
    // A read that waits keeps the process alive; a loader that nobody reads must not.
    this.worker.unref();
  }

  start(job: Job, shared: boolean): void {
    this.jobs.set(++this.jobsSent, job);
    this.send({ type: 'make', id: this.jobsSent, plan: job.plan, generation: this.activity.generation, shared });
  }

  supply(buffers: NamedBuffers): void {
    this.spareBuffers++;
    const list = Object.values(buffers);
    this.send({ type: 'buffers', buffers, dirt: listDirt(list) }, list.filter(isTransferable));
  }

  blame(code: string, problem: string, cause?: unknown): MasklineError {
    const [oldest] = this.jobs.values();
    return blame({ code, problem, cause, dataset: this.dataset, activity: this.activity, plan: oldest?.plan });
  }

  /** Waits for work in flight first: a native call that returns to a terminated thread can abort the process. */
  async stop(): Promise<void> {
    this.activity.cancelWork();
    const until = performance.now() + GRACE;
    while (this.alive && this.activity.busy && performance.now() < until) await setTimeout(5);
    await Promise.race([this.worker.terminate(), setTimeout(GRACE, undefined, { ref: false })]);
    this.jobs.clear();
  }

  private send(message: ToWorker, transfer?: ArrayBuffer[]): void {
    this.worker.postMessage(message, transfer);
  }

  private receive({ id, outcome, dirt, error }: Extract<FromWorker, { type: 'made' }>): void {
    noteDirt(dirt);
    const job = this.jobs.get(id);
    this.jobs.delete(id);
    if (outcome.data && this.spareBuffers > 0) this.spareBuffers--;
    job?.finish({ ...outcome, error: error && deserializeError(error) });
  }

  private async sendSample(id: number, index: number): Promise<void> {
    try {
      const sample = { ...(await getLocated(this.dataset, index)), context: undefined };
      this.send({ type: 'sample', id, reply: { sample } });
    } catch (error) {
      this.send({ type: 'sample', id, reply: { error: serializeError(error) } });
    }
  }
}
