import { expectInteger, MasklineError } from '@maskline/core';
import { type Observable, observable } from 'rxjs';
import { type Checkpoint, toCheckpoint } from './order/checkpoint.js';
import { consume } from './consume.js';
import { waitFor } from './threads/deadline.js';
import { type Consumer, type JsonObject, type LoaderOptions, type Settings, toSettings } from './options.js';
import { type LoadedBatch, Run } from './run.js';
import { type LoaderStats, StatsRecorder } from './stats.js';

/** Leaving a `for await` over a loader, at the end or early, closes it. So does an error. */
export interface Loader extends AsyncIterable<LoadedBatch> {
  /** Resolves when the pipeline is loaded and the workers are up. Reads wait for this themselves. */
  ready(): Promise<void>;
  /** On this rank. Needs `ready()` or a first read, as do `step`, `epoch` and `checkpoint()`. */
  readonly batchesPerEpoch: number;
  /** Of the next batch, counted from 0 across epochs and resumes. */
  readonly step: number;
  /** Of the next batch. */
  readonly epoch: number;
  /** What `allowMismatch` let through when a checkpoint was last restored, in words. Needs `ready()`. */
  readonly mismatches: readonly string[];
  /** The threads that it uses. */
  readonly workers: number;
  /** The next batch, or `undefined` after the last epoch or `close()`. Leaves the loader open. */
  read(): Promise<LoadedBatch | undefined>;
  /**
   * For RxJS: reads a batch each time the handler's promise or observable has ended, and emits the handler's results.
   * Unsubscribing closes the loader.
   */
  consume<Result>(
    handler: (batch: LoadedBatch) => Result | PromiseLike<Result> | Observable<Result>,
  ): Observable<Result>;
  /** Moves to the start of an epoch, or to a checkpoint, with the same workers. */
  seek(to: number | Checkpoint): Promise<void>;
  checkpoint(): Checkpoint;
  stats(): LoaderStats;
  /** Stops the workers, in bounded time. Batches that were handed out stay valid. */
  close(): Promise<void>;
}

/** Checks the options and returns at once. The workers start in the background, and work from the first read on. */
export function createLoader<Options extends object, Collate extends object = JsonObject>(
  options: LoaderOptions<Options, Collate>,
): Loader;
export function createLoader(options: LoaderOptions): Loader;
export function createLoader(options: LoaderOptions): Loader {
  return new PipelineLoader(toSettings(options));
}

export interface ServingLoader extends Loader {
  /** False if reading the next batch before the consumer needs it would pass the memory budget. */
  readonly mayReadAhead: boolean;
}

/** A loader whose batches go to another process. */
export function createLoaderFor(consumer: Consumer, options: LoaderOptions): ServingLoader {
  return new PipelineLoader(toSettings(options, consumer));
}

/** Starting threads on a busy machine can take longer than any batch. */
const LEAST_START_TIMEOUT = 60_000;

const misuse = (code: string, reason: string): MasklineError =>
  new MasklineError(code, reason, { stage: 'loader', kind: 'usage' });

class PipelineLoader implements ServingLoader {
  private readonly recorder = new StatsRecorder();
  /** Aborted with what ended the loader: `closedError`, a failure, or the reason of the user's signal. */
  private readonly ending = new AbortController();
  private readonly closedError = misuse('LOADER_CLOSED', 'it is closed, as after any loop over it; create another');
  private readonly starting: Promise<Run>;
  private run?: Run;
  private closing?: Promise<void>;
  /** Reads and seeks take turns. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly settings: Settings) {
    settings.signal?.addEventListener('abort', this.onAbort);
    if (settings.signal?.aborted) this.onAbort();
    this.starting = this.start();
    this.starting.catch(this.end);
    // `from(loader)` looks here first. It would read as fast as it can, and pile batches up in a later concatMap.
    Object.defineProperty(this, observable, {
      value: () => {
        throw misuse('NO_BACKPRESSURE', 'from(loader) would buffer without limit; use loader.consume(handler)');
      },
    });
  }

  async ready(): Promise<void> {
    await this.starting;
  }

  get batchesPerEpoch(): number {
    return this.opened.schedule.batchesPerEpoch;
  }

  get step(): number {
    return this.opened.step;
  }

  get epoch(): number {
    return Math.floor(this.step / this.opened.schedule.stepsPerEpoch);
  }

  get mayReadAhead(): boolean {
    return this.opened.prefetcher.hasRoomForNext;
  }

  get workers(): number {
    return this.settings.workers;
  }

  get mismatches(): readonly string[] {
    return this.opened.mismatches;
  }

  read(): Promise<LoadedBatch | undefined> {
    return this.inTurn(async () => {
      const since = performance.now();
      try {
        return await (await this.starting).read(this.recorder, since);
      } catch (error) {
        if (error === this.closedError) return undefined;
        this.end(error);
        throw error;
      }
    });
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<LoadedBatch, void> {
    try {
      this.ending.signal.throwIfAborted();
      for (let batch = await this.read(); batch; batch = await this.read()) yield batch;
    } finally {
      await this.close();
    }
  }

  consume<Result>(
    handler: (batch: LoadedBatch) => Result | PromiseLike<Result> | Observable<Result>,
  ): Observable<Result> {
    return consume(this, handler);
  }

  seek(to: number | Checkpoint): Promise<void> {
    return this.inTurn(async () => {
      const run = await this.starting;
      this.ending.signal.throwIfAborted();
      if (typeof to !== 'number') return run.restore(toCheckpoint(to));
      expectInteger('loader', 'the epoch to seek', to, 0, this.settings.epochs);
      run.moveTo(to, 0);
    });
  }

  checkpoint(): Checkpoint {
    return this.opened.checkpoint();
  }

  stats(): LoaderStats {
    return this.recorder.snapshot(this.run?.badFiles ?? []);
  }

  async close(): Promise<void> {
    this.end(this.closedError);
    await this.starting.catch(() => undefined);
    await this.closing;
  }

  private get opened(): Run {
    if (this.run) return this.run;
    this.ending.signal.throwIfAborted();
    throw misuse('NOT_READY', 'the pipeline is still loading; await loader.ready() first');
  }

  private start(): Promise<Run> {
    const { resume, timeout } = this.settings;
    const stop = this.ending.signal;
    const open = async (): Promise<Run> => {
      const run = await Run.open(this.settings, stop, this.end);
      try {
        stop.throwIfAborted();
        if (resume) run.restore(resume);
      } catch (error) {
        await run.close();
        throw error;
      }
      this.run = run;
      await run.runner.started;
      return run;
    };
    const limit = Math.max(timeout, LEAST_START_TIMEOUT);
    const reason = `the pipeline and the workers did not start within ${limit} ms`;
    return waitFor(open(), limit, stop, () => new MasklineError('TIMEOUT', reason, { stage: 'loader', kind: 'run' }));
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    // Holds no result, so that the caller alone decides how long a batch lives.
    this.turn = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  }

  private readonly onAbort = (): void => this.end(this.settings.signal?.reason);

  private readonly end = (reason: unknown): void => {
    if (this.ending.signal.aborted) return;
    this.ending.abort(reason);
    this.settings.signal?.removeEventListener('abort', this.onAbort);
    this.closing = this.run?.close();
  };
}
