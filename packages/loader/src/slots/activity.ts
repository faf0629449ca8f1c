import { createHook, executionAsyncResource } from 'node:async_hooks';

const GENERATION = 0;
const BUSY = 1;
const RUNNING = 2;
const FIRST_SLOT = 3;

/** A task is a dataset index plus one, or one of these. */
const NO_TASK = 0;
const ASSEMBLING = -1;

const TASK = Symbol('task');
type Tagged = { [TASK]?: number };

/** What a thread is doing, in shared memory, so that it can be read when the thread no longer answers. */
export class Activity {
  private readonly cells: Int32Array;

  constructor(readonly memory: SharedArrayBuffer) {
    this.cells = new Int32Array(memory);
  }

  static forBatchesOf(batchSize: number): Activity {
    return new Activity(new SharedArrayBuffer(4 * (FIRST_SLOT + batchSize)));
  }

  /** Work of an earlier generation is no longer wanted. */
  get generation(): number {
    return Atomics.load(this.cells, GENERATION);
  }

  cancelWork(): void {
    Atomics.add(this.cells, GENERATION, 1);
  }

  get busy(): boolean {
    return Atomics.load(this.cells, BUSY) > 0;
  }

  /** Blocks the calling thread while the other is busy, up to a time on the `performance` clock. */
  blockWhileBusy(until: number): void {
    while (this.busy && performance.now() < until) Atomics.wait(this.cells, BUSY, Atomics.load(this.cells, BUSY), 5);
  }

  /** The dataset index whose code is running, or else the first that is unfinished. None while assembling. */
  get suspect(): number | undefined {
    const task = Atomics.load(this.cells, RUNNING) || this.cells.subarray(FIRST_SLOT).find(Boolean);
    return task && task !== ASSEMBLING ? task - 1 : undefined;
  }

  async onSample<T>(position: number, index: number, work: () => Promise<T>): Promise<T> {
    Atomics.store(this.cells, FIRST_SLOT + position, index + 1);
    try {
      return await this.run(index + 1, work);
    } finally {
      Atomics.compareExchange(this.cells, FIRST_SLOT + position, index + 1, NO_TASK);
    }
  }

  onBatch<T>(work: () => Promise<T>): Promise<T> {
    return this.run(ASSEMBLING, work);
  }

  private run<T>(task: number, work: () => Promise<T>): Promise<T> {
    Atomics.add(this.cells, BUSY, 1);
    const outer = Atomics.exchange(this.cells, RUNNING, task);
    const result = work();
    Atomics.store(this.cells, RUNNING, outer);
    return result.finally(() => Atomics.sub(this.cells, BUSY, 1));
  }

  /** Keeps track of the running task across awaits and timers, where slots take turns. For a thread of our own. */
  followCallbacks(): void {
    const { cells } = this;
    createHook({
      init: (_id, _type, _trigger, resource: Tagged) => void (resource[TASK] = cells[RUNNING]),
      before: () => void (cells[RUNNING] = (executionAsyncResource() as Tagged)[TASK] ?? NO_TASK),
      after: () => void (cells[RUNNING] = NO_TASK),
    }).enable();
    // No hook runs before an unhandled rejection is raised.
    process.on('uncaughtExceptionMonitor', () => {
      cells[RUNNING] ||= (executionAsyncResource() as Tagged)[TASK] ?? NO_TASK;
    });
  }
}
