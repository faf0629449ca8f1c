import type { Dataset, Sample } from '@maskline/core';
import type { SerializedError } from '@maskline/core/engine';
import type { RecentMemory } from '../memory/recent-table.js';
import type { MemoryPlan, Permit } from '../memory/thread-memory.js';
import type { Spare } from '../memory/transport.js';
import type { BatchPlan } from '../order/schedule.js';
import type { Outcome, SlotRules } from '../slots/batch-maker.js';
import type { Host } from '../slots/host.js';
import type { PipelineSource } from '../slots/load-pipeline.js';
import type { InfoRequest } from './remote-info.js';

export interface WorkerSetup {
  readonly source: PipelineSource;
  readonly consumer: { readonly host?: Omit<Host, 'discard'>; readonly compact?: boolean };
  readonly rules: SlotRules;
  readonly memory: MemoryPlan;
  readonly dataset: Pick<Dataset, 'length' | 'shared'>;
  readonly activity: SharedArrayBuffer;
}

export type SampleReply = { readonly sample: Omit<Sample, 'context'> } | { readonly error: SerializedError };

export interface MakeRequest extends Pick<Permit, 'credit' | 'mayShare'> {
  readonly type: 'make';
  readonly id: number;
  readonly plan: BatchPlan;
  readonly generation: number;
  /** One cell, for `winRace`. */
  readonly race: Int32Array;
}

/** A `reply` answers the `get`, `ask` or `recent` that had its id. */
export type ToWorker =
  | MakeRequest
  | { readonly type: 'spare'; readonly id: number; readonly spare: Spare }
  | { readonly type: 'reply'; readonly id: number; readonly value: SampleReply | RecentMemory | boolean };

export type FromWorker =
  | { readonly type: 'started' }
  | { readonly type: 'failed'; readonly error: SerializedError }
  | { readonly type: 'get'; readonly id: number; readonly index: number }
  | InfoRequest
  | { readonly type: 'recent'; readonly id: number }
  | { readonly type: 'ask'; readonly id: number; readonly job: number; readonly bytes: number }
  | {
      readonly type: 'made';
      readonly id: number;
      readonly outcome: Omit<Outcome, 'error'>;
      readonly error?: SerializedError;
      readonly unused?: Spare;
    };

/**
 * A job gets one spare at most, and only until it needs its memory. If the main thread wins, it sends one, which the
 * worker then waits for; if the worker wins, it goes on without. So no spare lies idle in a worker.
 */
export const winRace = (race: Int32Array): boolean => Atomics.exchange(race, 0, 1) === 0;
