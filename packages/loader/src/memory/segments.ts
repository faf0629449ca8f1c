/** The Linux calls behind shared memory, for which Node has no API. */
export interface SystemMemory {
  /** The address of a shared mapping of part of a file, or `undefined` if the system refuses. */
  map(descriptor: number, offset: number, length: number): bigint | undefined;
  /** Gives part of a file real pages. Touching one that the file system cannot supply would be a SIGBUS. */
  reserve(descriptor: number, offset: number, length: number): boolean;
  /** Maps many pages in one call, which is cheaper than a fault for each. Kernels before 5.14 ignore it. */
  populate(address: bigint, length: number): void;
  /** Gives mapped pages back to the system. They read as zero afterwards. */
  remove(address: bigint, length: number): boolean;
  view(address: bigint, length: number): ArrayBuffer;
}

/** A sparse, nameless file that the consumer made: `count` segments of `segmentBytes`, each for one batch at a time. */
export interface SharedFile {
  readonly descriptor: number;
  readonly count: number;
  readonly segmentBytes: number;
  /** The URL of a module that exports `loadSystemMemory()`. It needs native code, which the loader does without. */
  readonly system: string;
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

/** One thread's access to the bytes of the segments that it claims. */
export class Segments {
  /** Kept, because V8 counts each new view as an allocation and collects garbage to make up for it. */
  private readonly views = new Map<number, ArrayBuffer>();
  /** A refusal is slow, since the system first takes all that it can. */
  private smallestRefused = Infinity;

  constructor(
    private readonly table: SegmentTable,
    private readonly system: SystemMemory,
  ) {}

  /** Takes the first free segment. Never waits: the consumer may keep all for good. */
  claim(): number | undefined {
    const { claimed } = this.table;
    for (let segment = 0; segment < claimed.length; segment++) {
      if (Atomics.compareExchange(claimed, segment, 0, 1) === 0) return segment;
    }
    return undefined;
  }

  /** Gives a claimed segment up, with its pages. */
  free(segment: number): void {
    const { claimed, addresses, reserved } = this.table;
    if (reserved[segment] > 0 && this.system.remove(addresses[segment], reserved[segment])) reserved[segment] = 0;
    Atomics.store(claimed, segment, 0);
  }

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
    // New pages are zero already. Of the old ones all are cleared: the consumer may have written anywhere.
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
