import { setImmediate } from 'node:timers/promises';
import { createTally, warn } from '@maskline/core';
import type { Collator, MasklineError, Pipeline, Sample, Tally } from '@maskline/core';
import { allInOrder, mergeTally, type SerializedError } from '@maskline/core/engine';
import { locatePluginError } from '@maskline/core/plugin';
import type { Delivery, Permit, ThreadMemory } from '../memory/thread-memory.js';
import type { BatchPlan } from '../order/schedule.js';
import { type FilledSlot, fillSlot, type Workbench } from './fill-slot.js';
import { StageClock } from './stage-clock.js';

/** What filling a slot depends on, as data that can cross threads. */
export type SlotRules = Pick<Workbench, 'seed' | 'evaluation' | 'onError' | 'groups'>;

export interface Outcome {
  /** Absent after an error, if the work was cancelled, or if evaluation skipped every image. */
  readonly delivery?: Delivery;
  readonly error?: MasklineError;
  readonly tally: Tally;
  /** In slot order. */
  readonly badFiles: readonly (readonly [name: string, error: SerializedError])[];
}

/** Makes batches on one thread. The next starts to read and decode before this one is assembled. */
export class BatchMaker {
  private filling: Promise<unknown> = Promise.resolve();
  private readonly bench: Omit<Workbench, 'pictures'>;
  private readonly collator: Collator;

  constructor(
    parts: SlotRules & Pick<Workbench, 'dataset' | 'info' | 'activity'>,
    { transforms, collate }: Pipeline,
    private readonly memory: ThreadMemory,
  ) {
    this.collator = collate;
    this.bench = {
      ...parts,
      transforms,
      stage: 'collate',
      finish: (emitted) => allInOrder(emitted.map(async (sample) => collate.prepare(sample))),
      wantRecent: () => memory.pictures.wantRecent(),
      clocks: { dataset: new StageClock('dataset'), transforms: new StageClock('transforms') },
    };
  }

  /** Never rejects. */
  async make(plan: BatchPlan, generation: number, permit: Permit): Promise<Outcome> {
    if (this.memory.pictures.budget.tiled) await this.memory.pictures.wantRecent();
    const pictures = this.memory.pictures.forBatch(this.collator.reducedDecode);
    try {
      return await this.makeOn({ ...this.bench, pictures }, plan, generation, permit);
    } finally {
      pictures.end();
    }
  }

  private async makeOn(bench: Workbench, plan: BatchPlan, generation: number, permit: Permit): Promise<Outcome> {
    const wanted = (): boolean => bench.activity.generation === generation;
    const filled = this.filling.then(() => this.fillSlots(bench, plan, wanted));
    // Holds no result, or an idle thread would keep a batch of decoded images.
    this.filling = filled.then(() => undefined);
    const slots = await filled;
    // Lets the next batch start its reads, and returned buffers arrive, before this thread gets busy.
    await setImmediate();

    const samples = slots.flatMap((slot) => slot.samples);
    let error = slots.at(-1)?.error;
    let delivery: Delivery | undefined;
    try {
      if (!error && samples.length > 0 && wanted()) delivery = await this.assemble(samples, permit);
    } catch (thrown) {
      error = locatePluginError(thrown, { stage: 'collate' });
    }
    const tally = createTally();
    for (const slot of slots) mergeTally(tally, slot.tally);
    const shortage = this.memory.pictures.budget.tiled?.shortage;
    if (shortage) warn(tally, 'TILES_OVER_BUDGET', shortage);
    return { delivery, error, tally, badFiles: slots.flatMap((slot) => [...slot.badFiles]) };
  }

  /** Runs all slots at once, and gives them in order up to the first that failed. */
  private async fillSlots(bench: Workbench, plan: BatchPlan, wanted: () => boolean): Promise<FilledSlot[]> {
    let failed = false;
    const running = plan.slots.map((_, position) => fillSlot(bench, plan, position, () => !failed && wanted()));
    const slots: FilledSlot[] = [];
    for (const pending of running) {
      const slot = await pending;
      slots.push(slot);
      failed = slot.error !== undefined;
      if (failed) break;
    }
    return slots;
  }

  private async assemble(samples: readonly Sample[], permit: Permit): Promise<Delivery | undefined> {
    const { collator, memory } = this;
    const cost = collator.measure?.(samples);
    if (!(await memory.admit(permit, cost))) return undefined;
    return memory.fill(permit, cost?.bytes ?? 0, (allocate) =>
      this.bench.activity.onBatch(async () => collator.assemble(samples, allocate)),
    );
  }
}
