// The loader imports this on every thread that makes batches.
import type { Collator } from '@maskline/core';
import { SegmentMemory, type SegmentTable } from './segments.js';
import { sharedCollator } from './shared-collator.js';
import { loadSystemMemory } from './system-memory.js';

export interface HostData {
  readonly compact: boolean;
  readonly segments?: SegmentTable;
}

export async function wrapCollator(collator: Collator, { compact, segments }: HostData): Promise<Collator> {
  const formed = (compact && collator.compact?.()) || collator;
  return segments ? sharedCollator(formed, new SegmentMemory(segments, await loadSystemMemory())) : formed;
}
