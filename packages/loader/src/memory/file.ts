import { type BatchData, type Tensor, tensorsOf } from '@maskline/core';
import type { Segments } from './segments.js';
import { TransferredMemory } from './transferred.js';
import type { Lease, Parcel, Spare, Transport } from './transport.js';

/** Smaller tensors cross the pipe, so that keeping a batch's targets does not hold its segment. */
const SMALLEST_IN_FILE = 64 * 1024;
const ALIGNMENT = 64;

/** Segments of a file that another process maps too. What finds no room there travels in ordinary buffers. */
export class FileMemory implements Transport {
  private readonly buffers = new TransferredMemory();

  constructor(private readonly segments: Segments) {}

  lease(spare: Spare | undefined): Lease {
    const { segments } = this;
    const overflow = this.buffers.lease(spare);
    const segment = spare?.segment ?? segments.claim();
    if (segment === undefined) return overflow;
    const views = new Set<ArrayBufferLike>();
    let used = 0;
    return {
      allocate(name, byteLength, zeroed) {
        const bytes = byteLength < SMALLEST_IN_FILE ? undefined : segments.bytes(segment, used, byteLength, zeroed);
        if (!bytes) return overflow.allocate(name, byteLength, zeroed);
        used += Math.ceil(byteLength / ALIGNMENT) * ALIGNMENT;
        views.add(bytes.buffer);
        return bytes;
      },
      handOver(made) {
        const { data, starts } = withoutBytes(made, views);
        if (Object.keys(starts).length > 0) return { ...overflow.handOver(data), inFile: { segment, starts } };
        segments.free(segment);
        return overflow.handOver(made);
      },
      discard() {
        overflow.discard();
        segments.free(segment);
      },
    };
  }

  takeBack(parcel: Parcel): Spare {
    return { ...this.buffers.takeBack(parcel), segment: parcel.inFile?.segment };
  }

  discard(spare: Spare): void {
    this.buffers.discard(spare);
    if (spare.segment !== undefined) this.segments.free(spare.segment);
  }
}

/** Swaps the bytes of the tensors in the file for their places, or the way to the main thread would copy them. */
function withoutBytes(
  batch: BatchData,
  views: ReadonlySet<ArrayBufferLike>,
): { data: BatchData; starts: Record<string, number> } {
  const inFile = Object.entries(tensorsOf(batch)).filter(([, { data }]) => views.has(data.buffer));
  const own: Record<string, Tensor> = {};
  const extra = { ...batch.extra };
  for (const [name, tensor] of inFile) {
    (Object.hasOwn(extra, name) ? extra : own)[name] = { ...tensor, data: tensor.data.slice(0, 0) } as Tensor;
  }
  const starts = Object.fromEntries(inFile.map(([name, { data }]) => [name, data.byteOffset]));
  return { data: { ...batch, ...own, extra }, starts };
}
