import { type Batch, type BatchData, tensorsOf } from '../batch.js';

/** Buffers by the name of the tensor that they held. */
export type NamedBuffers = Readonly<Record<string, ArrayBufferLike>>;

/** Reuses batch memory. Faulting in fresh pages costs more than rendering into them. */
export interface BufferPool {
  /** An `Allocate`. With `shared`, a buffer that has to be made is a SharedArrayBuffer. */
  readonly allocate: (name: string, byteLength: number, zeroed: boolean, shared?: boolean) => Uint8Array;
  readonly recycle: (buffers: NamedBuffers) => void;
}

/** Smaller buffers are cheap to make, and stay readable after `release()`. */
const SMALLEST_POOLED = 64 * 1024;

/** Idle buffers kept for each name. */
const CAPACITY = 4;

/**
 * Room beyond the largest batch so far, for a tensor whose size varies. Unwritten pages take no memory,
 * but V8 counts those of an ArrayBuffer towards its next garbage collection.
 */
const HEADROOM = { own: 1.25, shared: 2.5 };

/** `clear` zeroes bytes that are reused. */
export function createBufferPool(clear: (bytes: Uint8Array) => unknown = (bytes) => bytes.fill(0)): BufferPool {
  const idle = new Map<string, ArrayBufferLike[]>();
  const sizes = new Map<string, { least: number; most: number }>();
  return {
    allocate(name, byteLength, zeroed, shared = false) {
      if (byteLength < SMALLEST_POOLED) return new Uint8Array(byteLength);
      const seen = sizes.get(name) ?? { least: byteLength, most: byteLength };
      const [least, most] = [Math.min(seen.least, byteLength), Math.max(seen.most, byteLength)];
      sizes.set(name, { least, most });
      const buffers = idle.get(name) ?? [];
      const fitting = buffers.findIndex((buffer) => buffer.byteLength >= byteLength);
      // If none fits, the smallest is let go, so that the pool grows in size and not in number.
      const [buffer] = buffers.splice(Math.max(fitting, 0), 1);
      if (fitting < 0) {
        const roomy = least === most ? most : Math.min(Math.ceil(most * HEADROOM[shared ? 'shared' : 'own']), 2 ** 32);
        return new Uint8Array(shared ? new SharedArrayBuffer(roomy) : new ArrayBuffer(roomy), 0, byteLength);
      }
      const bytes = new Uint8Array(buffer, 0, byteLength);
      // All of it, not only what was painted: the last owner may have written anywhere.
      if (zeroed) clear(bytes);
      return bytes;
    },
    recycle(buffers) {
      for (const [name, buffer] of Object.entries(buffers)) {
        const kept = [...(idle.get(name) ?? []), buffer].sort((a, b) => a.byteLength - b.byteLength);
        idle.set(name, kept.slice(-CAPACITY));
      }
    },
  };
}

/**
 * Adds `release()`, which detaches the pooled buffers from the batch and passes them to `recycle`.
 * Detaching means that a view kept by mistake turns empty, and never shows another batch's data.
 * A SharedArrayBuffer cannot be detached, so there only the batch's own tensors turn empty.
 */
export function releasable(data: BatchData, recycle: (buffers: NamedBuffers) => void): Batch {
  let released = false;
  const release = (): void => {
    if (released) return;
    released = true;
    const buffers: Record<string, ArrayBufferLike> = {};
    const taken = new Set<ArrayBufferLike>();
    for (const [name, tensor] of Object.entries(tensorsOf(data))) {
      const { buffer, byteLength } = tensor.data;
      // An array that the caller transferred elsewhere has no bytes.
      if (byteLength < SMALLEST_POOLED) continue;
      if (buffer instanceof ArrayBuffer) {
        buffers[name] = structuredClone(buffer, { transfer: [buffer] });
      } else {
        if (!taken.has(buffer)) buffers[name] = buffer;
        taken.add(buffer);
        Object.assign(tensor, { data: tensor.data.slice(0, 0) });
      }
    }
    recycle(buffers);
  };
  return { ...data, release };
}
