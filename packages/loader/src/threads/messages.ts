import type { Dataset, NamedBuffers, Sample, SerializedError } from '@maskline/core';
import type { Outcome } from '../slots/batch-maker.js';
import type { Host } from '../slots/host.js';
import type { PipelineSource } from '../slots/load-pipeline.js';
import type { BatchPlan } from '../order/schedule.js';
import type { SlotRules } from '../slots/slot.js';
import type { DirtList } from '../memory/zeroing.js';

export interface WorkerSetup {
  readonly source: PipelineSource;
  readonly host?: Omit<Host, 'discard'>;
  readonly rules: SlotRules;
  readonly readOnlyMasks: boolean;
  readonly dataset: Pick<Dataset, 'length' | 'shared'>;
  readonly activity: SharedArrayBuffer;
}

export type SampleReply = { readonly sample: Omit<Sample, 'context'> } | { readonly error: SerializedError };

export type ToWorker =
  | {
      readonly type: 'make';
      readonly id: number;
      readonly plan: BatchPlan;
      readonly generation: number;
      readonly shared: boolean;
    }
  | { readonly type: 'buffers'; readonly buffers: NamedBuffers; readonly dirt: DirtList }
  | { readonly type: 'sample'; readonly id: number; readonly reply: SampleReply };

export type FromWorker =
  | { readonly type: 'started' }
  | { readonly type: 'failed'; readonly error: SerializedError }
  | { readonly type: 'get'; readonly id: number; readonly index: number }
  | {
      readonly type: 'made';
      readonly id: number;
      readonly outcome: Omit<Outcome, 'error'>;
      readonly dirt: DirtList;
      readonly error?: SerializedError;
    };

export const isTransferable = (buffer: ArrayBufferLike): buffer is ArrayBuffer => buffer instanceof ArrayBuffer;
