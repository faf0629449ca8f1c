import { setTimeout } from 'node:timers/promises';
import type { CachedPicture, RecentPictures } from '@maskline/core/engine';
import { hashOf, readRecord, toRecord } from './picture-record.js';
import { type Pin, type RecentMemory, RecentTable } from './recent-table.js';

/** In milliseconds. After this, a picture that another thread has begun is decoded here too. */
const longestWait = (bytes: number): number => 2000 + bytes / 10_000;

/** One batch's use of the recent pictures. What it gives stays in place until `end`. */
export class RecentLease implements RecentPictures {
  private readonly table: RecentTable;
  private readonly held = new Map<string, { readonly pin: Pin; readonly picture: CachedPicture }>();
  private hasEnded = false;

  constructor(private readonly memory: RecentMemory) {
    this.table = new RecentTable(memory);
  }

  get(key: string): CachedPicture | undefined {
    return this.held.get(key)?.picture ?? this.hold(key, this.table.pin(hashOf(key)));
  }

  async obtain(
    key: string,
    bytes: number,
    decode: (willBeKept: boolean) => Promise<CachedPicture>,
  ): Promise<CachedPicture> {
    const until = performance.now() + longestWait(bytes);
    while (!this.hasEnded && performance.now() < until) {
      const found = this.get(key);
      if (found) return found;
      const pin = this.table.reserve(hashOf(key), bytes);
      if (!pin) break;
      if (pin !== 'taken') return this.fill(key, pin, decode);
      await setTimeout(1);
    }
    return decode(false);
  }

  end(): void {
    this.hasEnded = true;
    for (const { pin } of this.held.values()) this.table.unpin(pin);
    this.held.clear();
  }

  private async fill(key: string, reserved: Pin, decode: (willBeKept: true) => Promise<CachedPicture>) {
    const { table, memory } = this;
    const picture = await decode(true).catch((error: unknown) => {
      table.unpin(reserved);
      throw error;
    });
    const record = toRecord(key, picture);
    const pin = table.resize(reserved, record.bytes);
    if (!pin) return picture;
    record.write(memory.records, pin.start);
    table.markReady(pin);
    return this.hold(key, pin) ?? picture;
  }

  private hold(key: string, pin: Pin | undefined): CachedPicture | undefined {
    if (!pin) return undefined;
    // Slots of a batch that has failed may still be running.
    const picture = this.hasEnded ? undefined : readRecord(this.memory.records, pin.start, key);
    if (picture) this.held.set(key, { pin, picture });
    else this.table.unpin(pin);
    return picture;
  }
}
