import { releasable } from '@maskline/core';
import type { Outcome } from '../slots/batch-maker.js';
import type { Settings } from '../options.js';
import type { Runner } from './runner.js';
import type { BatchPlan, Schedule } from '../order/schedule.js';

export interface Order {
  readonly step: number;
  readonly plan: BatchPlan;
  readonly outcome: Promise<Outcome>;
  done: boolean;
}

/** Keeps a bounded number of batches on order, in step order and across epochs. Only reads make it order more. */
export class Prefetcher {
  private orders: Order[] = [];
  private readonly depth: { readonly relaxed: number; readonly starved: number };

  constructor(
    private readonly settings: Settings,
    private readonly schedule: Schedule,
    private readonly runner: Runner,
  ) {
    // A consumer that is slower than the workers would only fill a deep queue with large batches.
    const { prefetch, workers } = settings;
    this.depth = { relaxed: prefetch ?? workers + 1, starved: prefetch ?? 2 * workers + 1 };
  }

  /** The first step from this one on at which this rank has a batch. */
  ownStepFrom(step: number): number {
    const { stepsPerEpoch, batchesPerEpoch } = this.schedule;
    return batchesPerEpoch > 0 && step % stepsPerEpoch >= batchesPerEpoch ? step + 1 : step;
  }

  /** The next batch from this step on, or nothing at the end. Orders those that follow it. */
  take(from: number): Order | undefined {
    const ahead = this.orders[0]?.done ? this.depth.relaxed : this.depth.starved;
    const { stepsPerEpoch, batchesPerEpoch } = this.schedule;
    while (batchesPerEpoch > 0 && this.orders.length <= ahead) {
      const last = this.orders.at(-1);
      const step = this.ownStepFrom(last ? last.step + 1 : from);
      const epoch = Math.floor(step / stepsPerEpoch);
      if (epoch >= this.settings.epochs) break;
      const plan = this.schedule.plan(epoch, step % stepsPerEpoch);
      const order: Order = { step, plan, outcome: this.runner.submit(plan), done: false };
      void order.outcome.then(() => (order.done = true));
      this.orders.push(order);
    }
    return this.orders.shift();
  }

  discard(): void {
    this.runner.cancel();
    for (const { outcome } of this.orders.splice(0)) {
      void outcome.then(({ data }) => {
        if (!data) return;
        this.settings.host?.discard?.(data);
        releasable(data, this.runner.recycle).release();
      });
    }
  }
}
