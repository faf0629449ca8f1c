import type { MemoryOwner, Ticket } from '../memory/owner.js';
import type { Settings } from '../options.js';
import type { BatchPlan, Schedule } from '../order/schedule.js';
import type { Outcome } from '../slots/batch-maker.js';
import type { Runner } from './runner.js';

export interface Order {
  readonly step: number;
  readonly plan: BatchPlan;
  readonly ticket: Ticket;
  readonly outcome: Promise<Outcome>;
  done: boolean;
}

/** The batches made ahead. A consumer that is slower than the workers would only fill a deep queue with large ones. */
export const depthsOf = ({ prefetch, workers }: Settings): { relaxed: number; starved: number } => ({
  relaxed: prefetch ?? workers + 1,
  starved: prefetch ?? 2 * workers + 1,
});

/**
 * Keeps a bounded number of batches on order, in step order and across epochs. Only reads make it order more;
 * what a read could not order for want of memory follows when a release makes room.
 */
export class Prefetcher {
  private readonly orders: Order[] = [];
  /** The depth that the latest read asked for. */
  private ahead = 0;
  private nextStep = 0;

  constructor(
    private readonly settings: Settings,
    private readonly schedule: Schedule,
    private readonly runner: Runner,
    private readonly memory: MemoryOwner,
  ) {
    memory.onRelease = () => {
      runner.offerSpares();
      this.topUp();
    };
  }

  get hasRoomForNext(): boolean {
    const [next] = this.orders;
    return next ? this.memory.isDue(next.ticket) : this.memory.hasRoom;
  }

  /** The first step from this one on at which this rank has a batch. */
  ownStepFrom(step: number): number {
    const { stepsPerEpoch, batchesPerEpoch } = this.schedule;
    const done = step % stepsPerEpoch;
    return batchesPerEpoch > 0 && done >= batchesPerEpoch ? step - done + stepsPerEpoch : step;
  }

  /** The next batch from this step on, or nothing at the end. Orders those that follow it. */
  take(from: number): Order | undefined {
    this.ahead = depthsOf(this.settings)[this.orders[0]?.done ? 'relaxed' : 'starved'];
    if (this.orders.length === 0) {
      this.nextStep = from;
      this.order();
    }
    const order = this.orders.shift();
    if (order) this.memory.hurry(order.ticket);
    this.runner.offerSpares();
    this.topUp();
    return order;
  }

  discard(): void {
    this.ahead = 0;
    this.runner.cancel();
    for (const { ticket, outcome } of this.orders.splice(0)) {
      this.memory.cancel(ticket);
      void outcome.then(({ delivery }) => {
        if (!delivery) return;
        this.settings.host?.discard?.(delivery.parcel.data);
        this.memory.recover(delivery);
      });
    }
  }

  private topUp(): void {
    while (this.orders.length < this.ahead && this.memory.hasRoom && this.order());
  }

  /** False at the end of the run. */
  private order(): boolean {
    const { stepsPerEpoch, batchesPerEpoch } = this.schedule;
    const step = this.ownStepFrom(this.nextStep);
    const epoch = Math.floor(step / stepsPerEpoch);
    if (batchesPerEpoch === 0 || epoch >= this.settings.epochs) return false;
    const plan = this.schedule.plan(epoch, step % stepsPerEpoch);
    const ticket = this.memory.issue();
    const order: Order = { step, plan, ticket, outcome: this.runner.submit(plan, ticket), done: false };
    void order.outcome.then(({ delivery }) => {
      order.done = true;
      if (delivery) this.memory.made(ticket, delivery);
    });
    this.orders.push(order);
    this.nextStep = step + 1;
    return true;
  }
}
