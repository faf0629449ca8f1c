import { type Instance, isVoid } from './instance.js';
import { count } from './tally.js';
import type { WatchedTally } from './watcher.js';

/** Counts an instance as dropped, unless it is void or another view of its sample still has it. */
export function countDrop(tally: WatchedTally, instance: Instance, reason: string): void {
  if (isVoid(instance)) return;
  for (let { views } = instance; views; views = views.outer) {
    if (reason !== 'outside') views.reason ??= reason;
    if (--views.left > 0) return;
    reason = views.reason ?? reason;
  }
  count(tally.droppedInstances, reason);
  tally.watcher?.dropped(instance, reason);
}
