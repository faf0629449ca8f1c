import type { Memory } from '../platform.js';

/** Gives memory for a decoder to fill. It may hold anything. */
export type AllocatePixels = (byteLength: number) => Uint8Array;

/** A buffer that nobody is using. */
export interface IdleBuffer {
  readonly buffer: ArrayBufferLike;
  /**
   * `spare` holds nothing. `finished` holds pixels that are probably not wanted again, and `wanted` some that probably
   * are. `foreign` may be in someone's cache, so it is counted, but never reused or freed.
   */
  readonly state: 'spare' | 'finished' | 'wanted' | 'foreign';
  /** Called when its pixels go. */
  readonly forget?: () => void;
}

/** Outside a loader. Two batches of mosaics of COCO-sized images, or one mosaic of 12-megapixel photos. */
export const DEFAULT_ALLOWANCE = 192 * 2 ** 20;

/** The part of the allowance that is for the contents of files. The rest is for pictures. */
export const FILE_SHARE = 1 / 4;

/** Nothing counts as less, which also bounds the number of buffers. */
const SMALL_STEP = 2 ** 16;
const LARGE_STEP = 2 ** 18;

/** Sizes are rounded up, so that a buffer fits the next image of about its size. */
export function roundedSize(byteLength: number): number {
  const step = byteLength < LARGE_STEP ? SMALL_STEP : LARGE_STEP;
  return Math.max(Math.ceil(byteLength / step), 1) * step;
}

const sizeOf = (buffer: ArrayBufferLike): number => roundedSize(buffer.byteLength);

/**
 * A thread's large buffers. Reuse saves the page faults, a seventh of a decode, and V8's full collection for every few
 * fresh megabytes. Idle buffers go, oldest first, to keep the total within the allowance.
 */
export class PixelPool {
  allowance = DEFAULT_ALLOWANCE;
  /** In use or idle. */
  private bytes = 0;
  /** Oldest first, with their lengths, which a buffer is slow to tell. */
  private readonly idle = new Map<IdleBuffer, number>();

  constructor(private readonly memory: Memory) {}

  get isOverfull(): boolean {
    return this.bytes > this.allowance && this.idle.size > 0;
  }

  /** May overwrite idle pixels. */
  take(byteLength: number): Uint8Array {
    const isFull = this.bytes + roundedSize(byteLength) > this.allowance;
    return this.reuse(
      byteLength,
      ({ state }) => state === 'finished' || (state === 'wanted' ? isFull : state === 'spare'),
    );
  }

  /** For what is given back soon, and so is not worth any pixels. */
  takeSpare(byteLength: number): Uint8Array {
    return this.reuse(byteLength, ({ state }) => state === 'spare');
  }

  /** The whole of a new buffer, for pixels that may leave the pool. */
  takeNew(byteLength: number): Uint8Array {
    this.trim(roundedSize(byteLength));
    const bytes = this.memory.allocate(byteLength);
    this.bytes += sizeOf(bytes.buffer);
    return bytes;
  }

  /** Counts a buffer that a library makes, from before it is there. */
  async adopt<T extends { readonly data: Uint8Array }>(byteLength: number, make: () => Promise<T>): Promise<T> {
    this.bytes += byteLength;
    this.trim();
    try {
      const made = await make();
      this.bytes += sizeOf(made.data.buffer);
      return made;
    } finally {
      this.bytes -= byteLength;
    }
  }

  /** Stops counting a buffer that is in use. It is the garbage collector's from now on. */
  disown(buffer: ArrayBufferLike): void {
    this.bytes -= sizeOf(buffer);
  }

  give({ buffer }: Uint8Array): void {
    this.markIdle({ buffer, state: 'spare' });
  }

  markIdle(idle: IdleBuffer): void {
    this.idle.set(idle, idle.buffer.byteLength);
  }

  markUsed(idle: IdleBuffer): void {
    this.idle.delete(idle);
  }

  /** Frees idle buffers until so many more bytes fit. */
  trim(more = 0): void {
    for (const idle of this.idle.keys()) {
      if (this.bytes + more <= this.allowance) return;
      this.evict(idle);
      this.disown(idle.buffer);
      if (idle.state !== 'foreign') this.memory.free(idle.buffer);
    }
  }

  private reuse(byteLength: number, mayTake: (idle: IdleBuffer) => boolean): Uint8Array {
    const size = roundedSize(byteLength);
    let best: IdleBuffer | undefined;
    let longest = 2 * size;
    this.idle.forEach((length, idle) => {
      if (length < byteLength || length > longest || !mayTake(idle)) return;
      // Of equal ones the newest, which may still be in the processor's cache.
      best = idle;
      longest = length;
    });
    if (best) this.evict(best);
    return new Uint8Array((best ?? this.takeNew(size)).buffer, 0, byteLength);
  }

  private evict(idle: IdleBuffer): void {
    this.idle.delete(idle);
    idle.forget?.();
  }
}
