import { type BudgetRequest, divideBudget } from './budget.js';
import type { Route } from './open-transport.js';
import { createCacheMemory } from './picture-cache.js';
import { createSegmentTable, type SharedFile } from './segments.js';
import type { MemoryPlan } from './thread-memory.js';

export interface MemoryRequest extends BudgetRequest {
  readonly sharedBuffers: boolean;
  readonly readOnlyMasks: boolean;
  readonly file?: SharedFile;
}

/** Turns the loader's options, and the cache that its collator asks for, into the terms that every thread gets. */
export function planMemory(request: MemoryRequest, cacheBytes?: number): MemoryPlan {
  const budget = divideBudget(request, cacheBytes);
  return { budget, route: routeOf(request), cache: budget.cache > 0 ? createCacheMemory(budget.cache) : undefined };
}

function routeOf({ file, sharedBuffers, readOnlyMasks, workers }: MemoryRequest): Route {
  if (file) return { kind: 'file', table: createSegmentTable(file) };
  // With no workers nothing crosses threads, so sharing would gain nothing.
  return sharedBuffers && workers > 0 ? { kind: 'shared', readOnlyMasks } : { kind: 'transferred' };
}
