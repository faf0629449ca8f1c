import type { CachedPicture, PictureCache } from '@maskline/core/engine';

/** The memory of a cache. It can cross threads, and only the pages that are written take room. */
export interface CacheMemory {
  /** The bytes of `records` that are taken, then a hash table of each record's start plus one. */
  readonly table: BigInt64Array;
  /** Each is the length of a header, the header as JSON, and the pixels. */
  readonly records: SharedArrayBuffer;
}

interface Header extends Omit<CachedPicture, 'data'> {
  readonly key: string;
}

const TAKEN = 0;
const BYTES_FOR_A_CELL = 2048;
const MOST_PROBES = 32;
const LENGTH_BYTES = 4;

/** Copies to and from shared memory go by whole words only where both sides are aligned. */
const aligned = (bytes: number): number => Math.ceil(bytes / 64) * 64;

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

  offer(key: string, { width, height, data, toPicture, warnings }: CachedPicture): void {
    const { table, records } = this.memory;
    if (this.probe(key).empty === undefined) return;
    const header = Buffer.from(JSON.stringify({ key, width, height, toPicture, warnings } satisfies Header));
    const before = aligned(LENGTH_BYTES + header.length);
    const start = this.take(before + aligned(data.length));
    if (start === undefined) return;
    new DataView(records, start).setUint32(0, header.length);
    new Uint8Array(records, start + LENGTH_BYTES, header.length).set(header);
    new Uint8Array(records, start + before, data.length).set(data);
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
      const length = new DataView(records, start).getUint32(0);
      const { key: stored, ...picture } = JSON.parse(
        Buffer.from(records, start + LENGTH_BYTES, length).toString(),
      ) as Header;
      if (stored !== key) continue;
      const data = new Uint8Array(records, start + aligned(LENGTH_BYTES + length), 3 * picture.width * picture.height);
      return { found: { ...picture, data } };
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

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
