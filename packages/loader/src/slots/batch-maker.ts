import { setImmediate } from 'node:timers/promises';
import { createTally, locateError, mergeTally } from '@maskline/core';
import type { Allocate, BatchData, MasklineError, SerializedError, Tally } from '@maskline/core';
import type { BatchPlan } from '../order/schedule.js';
import { type FilledSlot, fillSlot, type Workbench } from './slot.js';
import { StageClock } from './stage-clock.js';

export interface Outcome {
  /** Absent after an error, if the work was cancelled, or if evaluation skipped every image. */
  readonly data?: BatchData;
  readonly error?: MasklineError;
  readonly tally: Tally;
  /** In slot order. */
  readonly badFiles: readonly (readonly [name: string, error: SerializedError])[];
}

/** Makes batches on one thread. The next starts to read and decode before this one is assembled. */
export class BatchMaker {
  private filling: Promise<unknown> = Promise.resolve();

  private readonly bench: Workbench;

  constructor(bench: Omit<Workbench, 'clocks'>) {
    this.bench = { ...bench, clocks: { dataset: new StageClock('dataset'), transforms: new StageClock('transforms') } };
  }

  /** Never rejects. */
  async make(plan: BatchPlan, generation: number, allocate: Allocate): Promise<Outcome> {
    const { activity, pipeline } = this.bench;
    const wanted = (): boolean => activity.generation === generation;
    const filled = this.filling.then(() => this.fillSlots(plan, wanted));
    // Holds no result, or an idle thread would keep a batch of decoded images.
    this.filling = filled.then(() => undefined);
    const slots = await filled;
    // Lets the next batch start its reads, and returned buffers arrive, before this thread gets busy.
    await setImmediate();

    const samples = slots.flatMap((slot) => slot.samples);
    let error = slots.at(-1)?.error;
    let data: BatchData | undefined;
    try {
      if (!error && samples.length > 0 && wanted()) {
        data = await activity.onBatch(async () => pipeline.collate.assemble(samples, allocate));
      }
    } catch (thrown) {
      error = locateError(thrown, { stage: 'collate' });
    }
    const tally = createTally();
    for (const slot of slots) mergeTally(tally, slot.tally);
    return { data, error, tally, badFiles: slots.flatMap((slot) => [...slot.badFiles]) };
  }

  /** Runs all slots at once, and gives them in order up to the first that failed. */
  private async fillSlots(plan: BatchPlan, wanted: () => boolean): Promise<FilledSlot[]> {
    let failed = false;
    const running = plan.slots.map((_, position) => fillSlot(this.bench, plan, position, () => !failed && wanted()));
    const slots: FilledSlot[] = [];
    for (const pending of running) {
      const slot = await pending;
      slots.push(slot);
      failed = slot.error !== undefined;
      if (failed) break;
    }
    return slots;
  }
}
