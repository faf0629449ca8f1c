import type { PictureCache, PictureMemory, RecentPictures } from '@maskline/core/engine';
import type { Budget } from './budget.js';
import { type CacheMemory, SharedPictureCache } from './picture-cache.js';
import { RecentLease } from './recent-lease.js';
import type { RecentMemory } from './recent-table.js';

/** Gives the one memory of a run's recent pictures, which is made when a mix first asks for it, or tiles do. */
export type OpenRecent = () => RecentMemory | Promise<RecentMemory>;

/** A thread stops keeping pictures after so many batches without a recent partner, as in a run's last plain epochs. */
const MOST_IDLE_BATCHES = 4;

/** A thread's terms for decoding, over all its batches. */
export class ThreadPictures {
  readonly cache?: PictureCache;
  recent?: RecentMemory;
  private opening?: Promise<void>;
  private idleBatches = 0;

  constructor(
    readonly budget: Budget,
    cache: CacheMemory | undefined,
    private readonly openRecent: OpenRecent,
  ) {
    this.cache = cache && new SharedPictureCache(cache);
  }

  get keepsRecent(): boolean {
    return this.budget.tiled !== undefined || this.idleBatches <= MOST_IDLE_BATCHES;
  }

  /** Call when a mix draws a recent partner. Decodes are kept from then on. */
  wantRecent(): Promise<void> {
    this.idleBatches = 0;
    return (this.opening ??= (async () => void (this.recent = await this.openRecent()))());
  }

  forBatch(reducedDecode: boolean | undefined): BatchPictures {
    this.idleBatches++;
    return new BatchPictures(this, reducedDecode);
  }
}

/** One batch's terms. They change if one of its own slots is the first to draw a recent partner. */
export class BatchPictures implements PictureMemory {
  readonly limit: number;
  readonly cache?: PictureCache;
  private lease?: RecentLease;
  private hasEnded = false;

  constructor(
    private readonly thread: ThreadPictures,
    readonly reducedDecode: boolean | undefined,
  ) {
    this.limit = thread.budget.limit;
    this.cache = thread.cache;
  }

  get allowance(): number {
    const { budget, recent } = this.thread;
    return recent ? budget.picturesBesideRecent : budget.pictures;
  }

  get recent(): RecentPictures | undefined {
    const { recent, keepsRecent } = this.thread;
    if (recent && keepsRecent && !this.hasEnded) this.lease ??= new RecentLease(recent);
    return this.lease;
  }

  end(): void {
    this.hasEnded = true;
    this.lease?.end();
  }
}
