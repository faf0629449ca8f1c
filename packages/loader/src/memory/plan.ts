import type { OpenRecent } from './batch-pictures.js';
import { type BudgetRequest, divideBudget, recentCapacity } from './budget.js';
import type { Route } from './open-transport.js';
import { createCacheMemory } from './picture-cache.js';
import { createRecentMemory, type RecentMemory } from './recent-table.js';
import { createSegmentTable, type SharedFile } from './segments.js';
import type { MemoryPlan } from './thread-memory.js';

export interface MemoryRequest extends BudgetRequest {
  readonly batchSize: number;
  readonly sharedBuffers: boolean;
  readonly readOnlyMasks: boolean;
  readonly file?: SharedFile;
}

/** Turns the loader's options, and the cache that its collator asks for, into the terms that every thread gets. */
export function planMemory(request: MemoryRequest, cacheBytes?: number): MemoryPlan {
  const budget = divideBudget(request, cacheBytes);
  return { budget, route: routeOf(request), cache: budget.cache > 0 ? createCacheMemory(budget.cache) : undefined };
}

export function recentOpener(request: MemoryRequest, { budget }: MemoryPlan): OpenRecent {
  let memory: RecentMemory | undefined;
  const pictures = recentCapacity(request) + 2 * (budget.tiled?.poolImages ?? 0);
  return () => (memory ??= createRecentMemory(pictures, budget.recent, budget.tiled !== undefined));
}

function routeOf({ file, sharedBuffers, readOnlyMasks, workers }: MemoryRequest): Route {
  if (file) return { kind: 'file', table: createSegmentTable(file) };
  // With no workers nothing crosses threads, so sharing would gain nothing.
  return sharedBuffers && workers > 0 ? { kind: 'shared', readOnlyMasks } : { kind: 'transferred' };
}
