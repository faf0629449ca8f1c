import { type Instance, isVoid } from './instance.js';
import { count, type Tally } from './tally.js';

/** Counts an instance as dropped, unless it is void or another view of its sample still has it. */
export function countDrop(tally: Tally, instance: Instance, reason: string): void {
  if (isVoid(instance)) return;
  for (let { views } = instance; views; views = views.outer) {
    if (reason !== 'outside') views.reason ??= reason;
    if (--views.left > 0) return;
    reason = views.reason ?? reason;
  }
  count(tally.droppedInstances, reason);
}
