import type { Instance } from './instance.js';
import type { Sample } from './model.js';
import type { Tally } from './tally.js';

/** Hears what a tally only counts. It must change nothing. */
export interface Watcher {
  /** Around each `transform`, a partner's included. It calls `apply` once, and gives its result. */
  step<Result>(name: string, sample: Sample, apply: () => Result): Result;
  /** For each instance that is counted as dropped. */
  dropped(instance: Instance, reason: string): void;
}

/** A tally that stays on its thread may carry a watcher, which so reaches every view and partner of its sample. */
export interface WatchedTally extends Tally {
  readonly watcher?: Watcher;
}
