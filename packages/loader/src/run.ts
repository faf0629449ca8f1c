import { type Batch, MasklineError } from '@maskline/core';
import { infoOf } from '@maskline/core/engine';
import { openTransport } from './memory/open-transport.js';
import { MemoryOwner } from './memory/owner.js';
import { planMemory, recentOpener } from './memory/plan.js';
import { ThreadMemory } from './memory/thread-memory.js';
import type { FilePlaces } from './memory/transport.js';
import type { Checkpoint } from './order/checkpoint.js';
import { waitFor } from './threads/deadline.js';
import { newBadFiles } from './order/error-budget.js';
import { findMismatches, type Identity, mismatchError, takeFingerprint } from './order/fingerprint.js';
import { markPipeline } from './order/pipeline-mark.js';
import { groupImages } from './order/groups.js';
import { forConsumer } from './slots/host.js';
import { createInlineRunner } from './threads/inline-runner.js';
import { buildPipeline, pinIfFile } from './slots/load-pipeline.js';
import type { Settings } from './options.js';
import { depthsOf, Prefetcher } from './threads/prefetcher.js';
import type { Runner } from './threads/runner.js';
import { createSchedule, type Schedule } from './order/schedule.js';
import { TiledImages } from './order/tiles.js';
import type { StatsRecorder } from './stats.js';
import { WorkerPool } from './threads/worker-pool.js';

export interface LoadedBatch extends Batch {
  readonly epoch: number;
  /** Counted from 0 across epochs and resumes. */
  readonly step: number;
}

/** A batch for a consumer with a file. Its segment is not reused until `release()`. */
export interface FileBatch extends LoadedBatch {
  readonly inFile?: FilePlaces;
}

/** A loader's position and machinery, once its pipeline is loaded. */
export class Run {
  badFiles = new Set<string>();
  mismatches: readonly string[] = [];
  /** The steps that are done, across epochs. */
  private position = 0;
  readonly prefetcher: Prefetcher;

  private constructor(
    private readonly settings: Settings,
    readonly schedule: Schedule,
    private readonly identity: Identity,
    readonly runner: Runner,
    private readonly memory: MemoryOwner,
    private readonly stop: AbortSignal,
  ) {
    this.prefetcher = new Prefetcher(settings, schedule, runner, memory);
  }

  static async open(given: Settings, stop: AbortSignal, fail: (error: MasklineError) => void): Promise<Run> {
    const settings = { ...given, pipeline: await pinIfFile(given.pipeline) };
    // Also with workers: native libraries must be loaded here first, or they unload when a worker ends.
    const { pipeline, identity: named } = await buildPipeline(settings, infoOf(settings.dataset));
    const identity = takeFingerprint(settings, await markPipeline(settings.pipeline, named), pipeline.collate);
    const groups = groupImages(settings.dataset, pipeline.collate.groupByAspect && !settings.evaluation);
    const tiles = settings.dataset.hasTiles ? new TiledImages(settings.dataset, settings.evaluation) : undefined;
    const schedule = createSchedule(settings, groups, tiles);
    const hosted = await forConsumer(pipeline, settings);
    const plan = planMemory({ ...settings, tiles: tiles?.demand }, pipeline.collate.cacheBytes);
    const owner = new MemoryOwner(plan, await openTransport(plan.route), depthsOf(settings).starved + 1);
    const openRecent = recentOpener(settings, plan);
    const inline = settings.workers === 0 ? await ThreadMemory.open(plan, openRecent) : undefined;
    stop.throwIfAborted();
    const rules = { seed: settings.seed, evaluation: settings.evaluation, onError: settings.onError, groups };
    const runner = inline
      ? createInlineRunner(settings, rules, hosted, inline)
      : new WorkerPool(settings, { rules, memory: plan }, owner, { fail, openRecent });
    return new Run(settings, schedule, identity, runner, owner, stop);
  }

  get step(): number {
    return this.prefetcher.ownStepFrom(this.position);
  }

  async read(stats: StatsRecorder, waitingSince: number): Promise<FileBatch | undefined> {
    const { timeout } = this.settings;
    const problem = `no batch came within the timeout of ${timeout} ms`;
    for (let since = waitingSince; ; since = performance.now()) {
      this.stop.throwIfAborted();
      const order = this.prefetcher.take(this.position);
      if (!order) return undefined;
      const { step, plan, ticket } = order;
      const outcome = await waitFor(order.outcome, timeout, this.stop, () => this.runner.overdue(plan, problem));
      const added = newBadFiles(this.badFiles, outcome, this.settings);
      if (outcome.error) throw outcome.error;
      for (const name of added) this.badFiles.add(name);
      this.position = step + 1;
      stats.record(outcome, since);
      const { delivery } = outcome;
      if (delivery) {
        const { data, inFile } = delivery.parcel;
        const release = this.memory.handOver(ticket, delivery);
        return { ...data, ...(inFile && { inFile }), release, epoch: plan.epoch, step };
      }
      this.memory.cancel(ticket);
    }
  }

  checkpoint(): Checkpoint {
    const { stepsPerEpoch } = this.schedule;
    return {
      format: 'maskline-checkpoint',
      version: 1,
      epoch: Math.floor(this.position / stepsPerEpoch),
      batch: this.position % stepsPerEpoch,
      badFiles: this.settings.worldSize === 1 ? [...this.badFiles] : [],
      fingerprint: structuredClone(this.identity.saved),
    };
  }

  restore({ epoch, batch, badFiles, fingerprint: saved }: Checkpoint): void {
    const { allowMismatch, batchSize, worldSize } = this.settings;
    const { stepsPerEpoch } = this.schedule;
    const mismatches = findMismatches(saved, this.identity);
    if (!allowMismatch && mismatches.length > 0) throw mismatchError(mismatches, saved, this.identity);
    if (!allowMismatch && batch >= stepsPerEpoch) {
      const reason = `it is at batch ${batch}, but an epoch has ${stepsPerEpoch}; give another, or none to start afresh`;
      throw new MasklineError('BAD_CHECKPOINT', reason, { stage: 'checkpoint', kind: 'usage' });
    }
    // With another batch size or world size, the same number of slots is done.
    const done = Math.floor((batch * saved.batchSize * saved.worldSize) / (batchSize * worldSize));
    this.moveTo(epoch, Math.min(done, stepsPerEpoch));
    this.mismatches = mismatches;
    if (worldSize === 1) this.badFiles = new Set(saved.dataset === this.identity.saved.dataset ? badFiles : []);
  }

  moveTo(epoch: number, batch: number): void {
    const position = epoch * this.schedule.stepsPerEpoch + batch;
    if (this.prefetcher.ownStepFrom(position) !== this.step) this.prefetcher.discard();
    this.position = position;
  }

  async close(): Promise<void> {
    this.prefetcher.discard();
    this.memory.close();
    await this.runner.close();
  }
}
