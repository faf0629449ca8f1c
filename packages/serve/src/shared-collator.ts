import { type Allocate, type BatchData, type Collator, type Tensor, tensorsOf } from '@maskline/core';
import { claimSegment, freeSegment, type SegmentMemory } from './segments.js';

export interface SharedBatch extends BatchData {
  /** The tensors that are in shared memory, with the byte at which each starts. Their own `data` is empty. */
  readonly shared?: { readonly segment: number; readonly starts: Readonly<Record<string, number>> };
}

/** Smaller tensors cross the pipe, so that keeping a batch's targets does not hold its segment. */
const SMALLEST_SHARED = 64 * 1024;
const ALIGNMENT = 64;

/** Renders straight into a segment. What finds no room there stays in the loader's own memory. */
export function sharedCollator(collator: Collator, memory: SegmentMemory): Collator {
  return {
    ...collator,
    prepare: (sample) => collator.prepare(sample),
    async assemble(samples, allocatePrivate): Promise<SharedBatch> {
      const segment = claimSegment(memory.table);
      if (segment === undefined) return collator.assemble(samples, allocatePrivate);
      const views = new Set<ArrayBufferLike>();
      let used = 0;
      const allocate: Allocate = (name, byteLength, zeroed) => {
        const bytes = byteLength < SMALLEST_SHARED ? undefined : memory.bytes(segment, used, byteLength, zeroed);
        if (!bytes) return allocatePrivate(name, byteLength, zeroed);
        used += Math.ceil(byteLength / ALIGNMENT) * ALIGNMENT;
        views.add(bytes.buffer);
        return bytes;
      };
      let batch: SharedBatch | undefined;
      try {
        batch = withReferences(await collator.assemble(samples, allocate), segment, views);
        return batch;
      } finally {
        if (!batch?.shared) freeSegment(memory.table, segment);
      }
    },
  };
}

/** Swaps the shared tensors' bytes for their places, or the way to the main thread would copy them. */
function withReferences(batch: BatchData, segment: number, views: ReadonlySet<ArrayBufferLike>): SharedBatch {
  const shared = Object.entries(tensorsOf(batch)).filter(([, { data }]) => views.has(data.buffer));
  if (shared.length === 0) return batch;
  const own: Record<string, Tensor> = {};
  const extra = { ...batch.extra };
  for (const [name, tensor] of shared) {
    (Object.hasOwn(extra, name) ? extra : own)[name] = { ...tensor, data: tensor.data.slice(0, 0) } as Tensor;
  }
  const starts = Object.fromEntries(shared.map(([name, { data }]) => [name, data.byteOffset]));
  return { ...batch, ...own, extra, shared: { segment, starts } };
}
