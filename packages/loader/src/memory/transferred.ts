import { type BatchData, tensorsOf } from '@maskline/core';
import { clearBytes, createBufferPool, freeBuffer, type NamedBuffers, releasable } from '@maskline/core/engine';
import { isTransferable, type Lease, type Parcel, type Spare, type Transport } from './transport.js';

/** ArrayBuffers, which move between threads and are detached on release. The other transports fall back on it. */
export class TransferredMemory implements Transport {
  private readonly pool = createBufferPool(clearBytes);

  /** With `newAreShared`, the buffers that have to be made are SharedArrayBuffers. */
  lease(spare: Spare | undefined, _mayShare?: boolean, newAreShared = false): Lease {
    if (spare) this.pool.recycle(spare.buffers);
    const allocated = new Set<ArrayBufferLike>();
    return {
      allocate: (name, byteLength, zeroed) => {
        const bytes = this.pool.allocate(name, byteLength, zeroed, newAreShared);
        allocated.add(bytes.buffer);
        return bytes;
      },
      // Other memory is copied: a hook may keep a tensor, such as its anchors, for the next batch.
      handOver: (data) => ({
        data,
        transfer: buffersOf(data)
          .filter(isTransferable)
          .filter((b) => allocated.has(b)),
      }),
      discard: () => allocated.clear(),
    };
  }

  takeBack({ data }: Parcel): Spare {
    let buffers: NamedBuffers = {};
    releasable(data, (detached) => (buffers = detached)).release();
    return { buffers };
  }

  discard({ buffers }: Spare): void {
    Object.values(buffers).forEach(freeBuffer);
  }
}

export function buffersOf(batch: BatchData): ArrayBufferLike[] {
  return [...new Set(Object.values(tensorsOf(batch)).map(({ data }) => data.buffer))];
}
