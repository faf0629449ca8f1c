import type { CachedPicture, PictureCache } from '@maskline/core/engine';
import { hashOf, readRecord, toRecord } from './picture-record.js';

/** The memory of a cache. It can cross threads, and only the pages that are written take room. */
export interface CacheMemory {
  /** The bytes of `records` that are taken, then a hash table of each record's start plus one. */
  readonly table: BigInt64Array;
  readonly records: SharedArrayBuffer;
}

const TAKEN = 0;
const BYTES_FOR_A_CELL = 2048;
const MOST_PROBES = 32;

export function createCacheMemory(bytes: number): CacheMemory {
  const cells = Math.ceil(bytes / BYTES_FOR_A_CELL) + MOST_PROBES;
  return { table: new BigInt64Array(new SharedArrayBuffer(8 * (1 + cells))), records: new SharedArrayBuffer(bytes) };
}

/**
 * One thread's view of the cache that all share. It fills up and then keeps what it has: an epoch reads every image
 * once, so evicting would throw images out before their next use. A record never changes, so nothing is locked.
 */
export class SharedPictureCache implements PictureCache {
  constructor(private readonly memory: CacheMemory) {}

  get(key: string): CachedPicture | undefined {
    return this.probe(key).found;
  }

  offer(key: string, picture: CachedPicture): void {
    const { table, records } = this.memory;
    if (this.probe(key).empty === undefined) return;
    const record = toRecord(key, picture);
    const start = this.take(record.bytes);
    if (start === undefined) return;
    record.write(records, start);
    // Another thread may take the cell first, or store the same picture.
    for (let { empty } = this.probe(key); empty !== undefined; { empty } = this.probe(key)) {
      if (Atomics.compareExchange(table, empty, 0n, BigInt(start + 1)) === 0n) return;
    }
  }

  private probe(key: string): { found?: CachedPicture; empty?: number } {
    const { table, records } = this.memory;
    const first = 1 + (hashOf(key) % (table.length - MOST_PROBES));
    for (let cell = first; cell < first + MOST_PROBES; cell++) {
      const start = Number(Atomics.load(table, cell)) - 1;
      if (start < 0) return { empty: cell };
      const found = readRecord(records, start, key);
      if (found) return { found };
    }
    return {};
  }

  private take(bytes: number): number | undefined {
    const { table, records } = this.memory;
    for (;;) {
      const start = Atomics.load(table, TAKEN);
      if (Number(start) + bytes > records.byteLength) return undefined;
      if (Atomics.compareExchange(table, TAKEN, start, start + BigInt(bytes)) === start) return Number(start);
    }
  }
}
