import type { Allocate, BatchData } from '@maskline/core';
import type { BatchCost } from '@maskline/core/engine';
import { type OpenRecent, ThreadPictures } from './batch-pictures.js';
import { type Budget, expectWithin } from './budget.js';
import { openTransport, type Route } from './open-transport.js';
import type { CacheMemory } from './picture-cache.js';
import type { Parcel, Spare, Transport } from './transport.js';

/** A run's terms for memory, as data that can cross threads. */
export interface MemoryPlan {
  readonly budget: Budget;
  readonly route: Route;
  readonly cache?: CacheMemory;
}

/** One batch's right to memory, as the thread that makes it sees it. */
export interface Permit {
  /** A batch up to this size need not ask. */
  readonly credit: number;
  readonly mayShare: boolean;
  /** Resolves when there is room, or with false if the batch is no longer wanted. */
  ask(bytes: number): Promise<boolean>;
  /** Called at most once, as late as can be, so that memory that is released meanwhile is reused. */
  takeSpare(): Spare | undefined | Promise<Spare | undefined>;
}

export interface Delivery {
  readonly parcel: Parcel;
  /** What the batch allocated. */
  readonly bytes: number;
}

/**
 * V8 does not count shared memory, so a buffer that a batch outgrows is freed late. That is no matter for a batch
 * that is a small part of the budget.
 */
const LARGEST_SHARED_PART = 1 / 3;

/** The memory of one thread that makes batches. */
export class ThreadMemory {
  readonly pictures: ThreadPictures;
  private readonly budget: Budget;

  private constructor(
    { budget, cache }: MemoryPlan,
    openRecent: OpenRecent,
    private readonly transport: Transport,
  ) {
    this.budget = budget;
    this.pictures = new ThreadPictures(budget, cache, openRecent);
  }

  static async open(plan: MemoryPlan, openRecent: OpenRecent): Promise<ThreadMemory> {
    return new ThreadMemory(plan, openRecent, await openTransport(plan.route));
  }

  /** Waits until a batch may be made. A collator that gives no cost is held to the size of its earlier batches. */
  async admit(permit: Permit, cost: BatchCost | undefined): Promise<boolean> {
    if (cost) expectWithin(this.budget.limit, cost);
    return !cost || cost.bytes <= permit.credit || permit.ask(cost.bytes);
  }

  async fill(
    permit: Permit,
    expected: number,
    assemble: (allocate: Allocate) => Promise<BatchData>,
  ): Promise<Delivery> {
    const { limit, batches } = this.budget;
    const mayShare = permit.mayShare && expected <= batches * LARGEST_SHARED_PART;
    const lease = this.transport.lease(await permit.takeSpare(), mayShare);
    let bytes = 0;
    const counted =
      <Rest>(allocate: (name: string, byteLength: number, rest: Rest) => Uint8Array) =>
      (name: string, byteLength: number, rest: Rest): Uint8Array => {
        bytes += byteLength;
        expectWithin(limit, { bytes, cause: `its ${name}`, remedy: 'smaller tensors', place: {} });
        return allocate(name, byteLength, rest);
      };
    const { sparse } = lease.allocate;
    try {
      const data = await assemble(Object.assign(counted(lease.allocate), sparse && { sparse: counted(sparse) }));
      return { parcel: lease.handOver(data), bytes };
    } catch (error) {
      lease.discard();
      throw error;
    }
  }
}
