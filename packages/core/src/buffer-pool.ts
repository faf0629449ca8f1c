import { type Allocate, type Batch, type BatchData, tensorsOf } from './batch.js';

/** Buffers by the name of the tensor that they held. */
export type NamedBuffers = Readonly<Record<string, ArrayBuffer>>;

/** Reuses batch memory. Faulting in fresh pages costs more than rendering into them. */
export interface BufferPool {
  readonly allocate: Allocate;
  readonly recycle: (buffers: NamedBuffers) => void;
}

/** Smaller buffers are cheap to make, and stay readable after `release()`. */
const SMALLEST_POOLED = 64 * 1024;

/** Spare room for the next, larger batch. Pages that are never written take no memory. */
const HEADROOM = 1.5;

/** A pool that keeps at most `capacity` idle buffers for each name. */
export function createBufferPool(capacity = 4): BufferPool {
  const idle = new Map<string, ArrayBuffer[]>();
  return {
    allocate(name, byteLength, zeroed) {
      if (byteLength < SMALLEST_POOLED) return new Uint8Array(byteLength);
      const buffers = idle.get(name) ?? [];
      const fitting = buffers.findIndex((buffer) => buffer.byteLength >= byteLength);
      // If none fits, the smallest is let go, so that the pool grows in size and not in number.
      const [buffer] = buffers.splice(Math.max(fitting, 0), 1);
      if (fitting < 0) {
        const roomy = Math.max(byteLength, Math.min(Math.ceil(byteLength * HEADROOM), 2 ** 31));
        return new Uint8Array(new ArrayBuffer(roomy), 0, byteLength);
      }
      const bytes = new Uint8Array(buffer, 0, byteLength);
      // All of it, not only what was painted: the last owner may have written anywhere.
      return zeroed ? bytes.fill(0) : bytes;
    },
    recycle(buffers) {
      for (const [name, buffer] of Object.entries(buffers)) {
        const kept = [...(idle.get(name) ?? []), buffer].sort((a, b) => a.byteLength - b.byteLength);
        idle.set(name, kept.slice(Math.max(kept.length - capacity, 0)));
      }
    },
  };
}

/**
 * Adds `release()`, which detaches the pooled buffers from the batch and passes them to `recycle`.
 * Detaching means that a view kept by mistake turns empty, and never shows another batch's data.
 */
export function releasable(data: BatchData, recycle: (buffers: NamedBuffers) => void): Batch {
  const release = (): void => {
    const buffers: Record<string, ArrayBuffer> = {};
    for (const [name, { data: array }] of Object.entries(tensorsOf(data))) {
      // Released before, or transferred by the caller, an array has no bytes.
      if (array.byteLength < SMALLEST_POOLED || !(array.buffer instanceof ArrayBuffer)) continue;
      buffers[name] = structuredClone(array.buffer, { transfer: [array.buffer] });
    }
    if (Object.keys(buffers).length > 0) recycle(buffers);
  };
  return { ...data, release };
}
