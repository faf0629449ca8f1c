import { FileMemory } from './file.js';
import { Segments, type SegmentTable, type SystemMemory } from './segments.js';
import { SharedMemory } from './shared.js';
import { TransferredMemory } from './transferred.js';
import type { Transport } from './transport.js';

/** Which transport a run uses, as data that can cross threads. */
export type Route =
  | { readonly kind: 'transferred' }
  | { readonly kind: 'shared'; readonly readOnlyMasks: boolean }
  | { readonly kind: 'file'; readonly table: SegmentTable };

export async function openTransport(route: Route): Promise<Transport> {
  if (route.kind === 'transferred') return new TransferredMemory();
  if (route.kind === 'shared') return new SharedMemory(route.readOnlyMasks);
  const { loadSystemMemory } = (await import(route.table.system)) as { loadSystemMemory: () => Promise<SystemMemory> };
  return new FileMemory(new Segments(route.table, await loadSystemMemory()));
}
