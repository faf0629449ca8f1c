import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { type Dataset, locateError, type MasklineError } from '@maskline/core';
import { deserializeError, serializeError, infoOf } from '@maskline/core/engine';
import type { OpenRecent } from '../memory/batch-pictures.js';
import type { Ticket } from '../memory/owner.js';
import { type Spare, transferablesOf } from '../memory/transport.js';
import type { Settings } from '../options.js';
import type { BatchPlan } from '../order/schedule.js';
import { Activity } from '../slots/activity.js';
import type { Outcome } from '../slots/batch-maker.js';
import { getLocated } from '../slots/locate.js';
import { type FromWorker, type ToWorker, winRace, type WorkerSetup } from './messages.js';
import { answerInfo } from './remote-info.js';
import { blame } from './runner.js';

export interface Job {
  readonly plan: BatchPlan;
  readonly ticket: Ticket;
  readonly finish: (outcome: Outcome, unused?: Spare) => void;
}

/** What the main thread does for every worker. */
export interface Services {
  readonly fail: (error: MasklineError) => void;
  readonly openRecent: OpenRecent;
}

/** How long a thread gets to finish its native calls, and then to end, in milliseconds. */
export const GRACE = 1500;

const quotedUrl = (path: string): string => JSON.stringify(new URL(path, import.meta.url).href);

// A worker inherits its parent's flags, which module hooks need. But under `--input-type` Node refuses a file as the
// entry point, so the entry point is text that imports the file.
const ENTRY = `import { inheritTsx } from ${quotedUrl('../slots/typescript.js')};
  await inheritTsx();
  await import(${quotedUrl('./worker.js')});`;

/** The main thread's side of one worker. */
export class WorkerHandle {
  readonly activity: Activity;
  readonly started: Promise<void>;
  readonly jobs = new Map<number, Job & { readonly race: Int32Array }>();
  private readonly dataset: Dataset;
  private readonly worker: Worker;
  private jobsSent = 0;
  private alive = true;
  private isStopping = false;

  constructor(settings: Settings, setup: Omit<WorkerSetup, 'activity'>, services: Services) {
    const { openRecent } = services;
    // The end of a worker that is told to stop must not hide the error that it was stopped for.
    const fail = (error: MasklineError): void => (this.isStopping ? undefined : services.fail(error));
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
        else if (message.type === 'info') answerInfo(message, infoOf(this.dataset));
        else if (message.type === 'ask') void this.answer(message);
        else if (message.type === 'recent') this.sendRecent(message.id, openRecent).catch(fail);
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

  start(job: Job): void {
    const [id, race] = [++this.jobsSent, new Int32Array(new SharedArrayBuffer(4))];
    const { credit, mayShare } = job.ticket;
    this.jobs.set(id, { ...job, race });
    // First, or a quick job would go on without.
    this.supply(id);
    this.send({ type: 'make', id, plan: job.plan, generation: this.activity.generation, credit, mayShare, race });
  }

  /** Sends released memory to a job, unless it has some or has gone on without. */
  supply(id: number): void {
    const job = this.jobs.get(id);
    const spare = job?.ticket.hasSpare && winRace(job.race) && job.ticket.takeSpare();
    if (spare) this.send({ type: 'spare', id, spare }, transferablesOf(spare));
  }

  blame(code: string, problem: string, cause?: unknown): MasklineError {
    const [oldest] = this.jobs.values();
    return blame({ code, problem, cause, dataset: this.dataset, activity: this.activity, plan: oldest?.plan });
  }

  /** Waits for work in flight first: a native call that returns to a terminated thread can abort the process. */
  async stop(): Promise<void> {
    this.isStopping = true;
    this.activity.cancelWork();
    const until = performance.now() + GRACE;
    while (this.alive && this.activity.busy && performance.now() < until) await setTimeout(5);
    await Promise.race([this.worker.terminate(), setTimeout(GRACE, undefined, { ref: false })]);
    this.jobs.clear();
  }

  private send(message: ToWorker, transfer?: ArrayBuffer[]): void {
    this.worker.postMessage(message, transfer);
  }

  private receive({ id, outcome, unused, error }: Extract<FromWorker, { type: 'made' }>): void {
    const job = this.jobs.get(id);
    this.jobs.delete(id);
    job?.finish({ ...outcome, error: error && deserializeError(error) }, unused);
  }

  private async answer({ id, job, bytes }: Extract<FromWorker, { type: 'ask' }>): Promise<void> {
    const granted = (await this.jobs.get(job)?.ticket.ask(bytes)) ?? false;
    this.supply(job);
    this.send({ type: 'reply', id, value: granted });
  }

  private async sendRecent(id: number, open: OpenRecent): Promise<void> {
    this.send({ type: 'reply', id, value: await open() });
  }

  private async sendSample(id: number, index: number): Promise<void> {
    try {
      const sample = { ...(await getLocated(this.dataset, index)), context: undefined };
      this.send({ type: 'reply', id, value: { sample } });
    } catch (error) {
      this.send({ type: 'reply', id, value: { error: serializeError(error) } });
    }
  }
}
