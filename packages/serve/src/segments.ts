import type { SystemMemory } from './system-memory.js';

/** A sparse, nameless file that Python made: `count` segments of `segmentBytes`, each for one batch at a time. */
export interface SharedFile {
  readonly descriptor: number;
  readonly count: number;
  readonly segmentBytes: number;
}

/** What all threads know of the segments. Only the thread that claimed one touches its address and size. */
export interface SegmentTable extends SharedFile {
  readonly claimed: Int32Array;
  /** 0 until it is mapped. One mapping serves every thread and is never undone, so its pages fault only once. */
  readonly addresses: BigInt64Array;
  /** The bytes from its start that have real pages. */
  readonly reserved: Float64Array;
}

/** A multiple of every page size. */
const GROWTH = 2 ** 16;

export function createSegmentTable(file: SharedFile): SegmentTable {
  return {
    ...file,
    claimed: new Int32Array(new SharedArrayBuffer(4 * file.count)),
    addresses: new BigInt64Array(new SharedArrayBuffer(8 * file.count)),
    reserved: new Float64Array(new SharedArrayBuffer(8 * file.count)),
  };
}

/** Takes the first free segment, so that few are ever warmed up. Never waits: Python may keep all for good. */
export function claimSegment({ claimed }: SegmentTable): number | undefined {
  for (let segment = 0; segment < claimed.length; segment++) {
    if (Atomics.compareExchange(claimed, segment, 0, 1) === 0) return segment;
  }
  return undefined;
}

export function freeSegment({ claimed }: SegmentTable, segment: number): void {
  Atomics.store(claimed, segment, 0);
}

/** One thread's access to the bytes of the segments that it claims. */
export class SegmentMemory {
  /** Kept, because V8 counts each new view as an allocation and collects garbage to make up for it. */
  private readonly views = new Map<number, ArrayBuffer>();
  /** A refusal is slow, since the system first takes all that it can. */
  private smallestRefused = Infinity;

  constructor(
    readonly table: SegmentTable,
    private readonly system: SystemMemory,
  ) {}

  /** Gives `undefined` if there is no room. */
  bytes(segment: number, start: number, length: number, zeroed: boolean): Uint8Array | undefined {
    const { addresses, reserved } = this.table;
    const usedBefore = reserved[segment];
    if (start + length > usedBefore && !this.grow(segment, start + length)) return undefined;
    let view = this.views.get(segment);
    if (!view || view.byteLength < start + length) {
      view = this.system.view(addresses[segment], reserved[segment]);
      this.views.set(segment, view);
    }
    const bytes = new Uint8Array(view, start, length);
    // New pages are zero already. Of the old ones all are cleared: Python may have written anywhere.
    return zeroed ? bytes.fill(0, 0, Math.max(usedBefore - start, 0)) : bytes;
  }

  private grow(segment: number, wanted: number): boolean {
    const { descriptor, segmentBytes, addresses, reserved } = this.table;
    const [from, to] = [reserved[segment], Math.ceil(wanted / GROWTH) * GROWTH];
    if (to > segmentBytes || to - from >= this.smallestRefused) return false;
    addresses[segment] ||= this.system.map(descriptor, segment * segmentBytes, segmentBytes) ?? 0n;
    if (addresses[segment] === 0n) return false;
    if (!this.system.reserve(descriptor, segment * segmentBytes + from, to - from)) {
      this.smallestRefused = to - from;
      return false;
    }
    this.system.populate(addresses[segment] + BigInt(from), to - from);
    reserved[segment] = to;
    return true;
  }
}
