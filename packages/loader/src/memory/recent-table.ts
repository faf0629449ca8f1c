/** The memory of the recent pictures. It can cross threads, and only the pages that are written take room. */
export interface RecentMemory {
  /** The lock, the number of rows, and the latest row's id. */
  readonly state: Int32Array;
  /** One for each record, in the order of their starts. */
  readonly rows: Int32Array;
  readonly records: SharedArrayBuffer;
  /** No larger picture is kept. */
  readonly largest: number;
}

/** A record that nothing overwrites until it is unpinned. */
export interface Pin {
  readonly id: number;
  readonly start: number;
}

const [LOCK, COUNT, LATEST_ID] = [0, 1, 2];
const [ID, HASH, START, END, PINS, IS_READY, ROW] = [0, 1, 2, 3, 4, 5, 6];

/** So that a row can hold any offset. */
export const MOST_RECENT_BYTES = 2 ** 31 - 1;

/** Where less than this share of the pictures would fit, hits would not pay for the whole decodes and the copies. */
const LEAST_USEFUL_SHARE = 1 / 8;

/** With `anySize`, for the images of tiles, every picture that fits is worth keeping. */
export function createRecentMemory(pictures: number, bytes: number, anySize = false): RecentMemory {
  const cells = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));
  const records = new SharedArrayBuffer(Math.min(bytes, MOST_RECENT_BYTES));
  const largest = records.byteLength / (anySize ? 1 : pictures * LEAST_USEFUL_SHARE);
  return { state: cells(3), rows: cells(ROW * pictures), records, largest };
}

/**
 * Says where each recent picture lies, and who is using it. The oldest that is not pinned makes way for a new one,
 * which takes the lowest gap, so that the same few pages serve again and again.
 */
export class RecentTable {
  private readonly state: Int32Array;
  private readonly rows: Int32Array;
  private readonly bytes: number;
  private readonly largest: number;

  constructor({ state, rows, records, largest }: RecentMemory) {
    [this.state, this.rows, this.bytes, this.largest] = [state, rows, records.byteLength, largest];
  }

  /** Pins a record that is ready. */
  pin(hash: number): Pin | undefined {
    return this.locked(() => {
      const row = this.find(HASH, hash | 0);
      if (row === undefined || !this.rows[row + IS_READY]) return undefined;
      this.rows[row + PINS]++;
      return { id: this.rows[row + ID], start: this.rows[row + START] };
    });
  }

  /** A pinned record for the caller to fill, unless the hash is `taken` or there is no room. */
  reserve(hash: number, bytes: number): Pin | 'taken' | undefined {
    if (bytes > this.largest) return undefined;
    return this.locked(() => (this.find(HASH, hash | 0) === undefined ? this.insert(hash, bytes) : 'taken'));
  }

  /** Exchanges a record that is not ready for one of another size, if there is room. */
  resize({ id }: Pin, bytes: number): Pin | undefined {
    return this.locked(() => {
      const row = this.find(ID, id)!;
      const hash = this.rows[row + HASH];
      this.remove(row);
      return this.insert(hash, bytes);
    });
  }

  markReady({ id }: Pin): void {
    this.locked(() => (this.rows[this.find(ID, id)! + IS_READY] = 1));
  }

  /** A record that never got ready goes. */
  unpin({ id }: Pin): void {
    this.locked(() => {
      const row = this.find(ID, id)!;
      if (this.rows[row + IS_READY]) this.rows[row + PINS]--;
      else this.remove(row);
    });
  }

  private get end(): number {
    return ROW * this.state[COUNT];
  }

  private find(column: number, value: number): number | undefined {
    const { rows, end } = this;
    for (let row = 0; row < end; row += ROW) if (rows[row + column] === value) return row;
    return undefined;
  }

  private insert(hash: number, bytes: number): Pin | undefined {
    const { rows, state } = this;
    // Nothing is thrown out for a picture that would not fit anyway.
    if (!this.gapFor(bytes, 'between pinned')) return undefined;
    let gap;
    while (this.end === rows.length || !(gap = this.gapFor(bytes, 'free'))) {
      const oldest = this.oldestUnpinned();
      if (oldest === undefined) return undefined;
      this.remove(oldest);
    }
    const { row, start } = gap;
    rows.copyWithin(row + ROW, row, this.end);
    state[COUNT]++;
    const id = ++state[LATEST_ID] | 0;
    rows.set([id, hash, start, start + bytes, 1, 0], row);
    return { id, start };
  }

  private gapFor(bytes: number, kind: 'free' | 'between pinned'): { row: number; start: number } | undefined {
    const { rows, end } = this;
    let start = 0;
    for (let row = 0; row < end; row += ROW) {
      if (kind !== 'free' && rows[row + PINS] === 0) continue;
      if (start + bytes <= rows[row + START]) return { row, start };
      start = rows[row + END];
    }
    return start + bytes <= this.bytes ? { row: end, start } : undefined;
  }

  private oldestUnpinned(): number | undefined {
    const { rows, end } = this;
    let oldest: number | undefined;
    for (let row = 0; row < end; row += ROW) {
      // Ids wrap round, so they are compared by their difference.
      const isOlder = oldest === undefined || ((rows[row + ID] - rows[oldest + ID]) | 0) < 0;
      if (isOlder && rows[row + PINS] === 0) oldest = row;
    }
    return oldest;
  }

  private remove(row: number): void {
    this.rows.copyWithin(row, row + ROW, this.end);
    this.state[COUNT]--;
  }

  private locked<T>(work: () => T): T {
    const { state } = this;
    while (Atomics.exchange(state, LOCK, 1) === 1) Atomics.wait(state, LOCK, 1);
    try {
      return work();
    } finally {
      Atomics.store(state, LOCK, 0);
      Atomics.notify(state, LOCK, 1);
    }
  }
}
