import type { Allocate } from '@maskline/core';
import { freeBuffer } from '@maskline/core/engine';
import { buffersOf, TransferredMemory } from './transferred.js';
import { isTransferable, type Lease, type Parcel, type Spare, transferablesOf, type Transport } from './transport.js';
import { DirtLedger } from './zeroing.js';

/** SharedArrayBuffers, which spare V8 a full collection for each large batch, but cannot be detached. */
export class SharedMemory implements Transport {
  private readonly buffers = new TransferredMemory();
  private readonly dirt = new DirtLedger();

  constructor(private readonly readOnlyMasks: boolean) {}

  lease(spare: Spare | undefined, mayShare: boolean): Lease {
    if (spare) this.dirt.note(Object.values(spare.buffers), spare.dirt);
    const lease = this.buffers.lease(mayShare && spare ? onlyShared(spare) : spare, mayShare, mayShare);
    const allocate: Allocate = (...request) => {
      const bytes = lease.allocate(...request);
      this.dirt.soil(bytes.buffer);
      return bytes;
    };
    const sparse: Allocate['sparse'] = (name, byteLength, written) => {
      const bytes = lease.allocate(name, byteLength, false);
      this.dirt.clear(name, bytes, written);
      return bytes;
    };
    return {
      allocate: this.readOnlyMasks && mayShare ? Object.assign(allocate, { sparse }) : allocate,
      handOver: (data) => ({ ...lease.handOver(data), dirt: this.dirt.list(buffersOf(data)) }),
      discard: () => lease.discard(),
    };
  }

  takeBack(parcel: Parcel): Spare {
    return { ...this.buffers.takeBack(parcel), dirt: parcel.dirt };
  }

  discard(spare: Spare): void {
    this.buffers.discard(spare);
  }
}

/** Ordinary buffers, from a time when sharing was not allowed, would otherwise circulate for good. */
function onlyShared(spare: Spare): Spare {
  transferablesOf(spare).forEach(freeBuffer);
  return { buffers: Object.fromEntries(Object.entries(spare.buffers).filter(([, buffer]) => !isTransferable(buffer))) };
}
