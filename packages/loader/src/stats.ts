import { createTally, type Tally } from '@maskline/core';
import { mergeTally } from '@maskline/core/engine';
import type { Outcome } from './slots/batch-maker.js';

/** Of the batches that this loader has handed to its caller. */
export interface LoaderStats extends Tally {
  readonly batches: number;
  readonly samples: number;
  readonly instances: number;
  /** From the first read to the latest batch. */
  readonly elapsedMilliseconds: number;
  /** The part of that time in which a read was waiting. Near all of it means that loading is the bottleneck. */
  readonly waitedMilliseconds: number;
  /** The files that were skipped as bad, those from before a resume included. */
  readonly badFiles: readonly string[];
}

export class StatsRecorder {
  private readonly tally = createTally();
  private readonly totals = { batches: 0, samples: 0, instances: 0, elapsedMilliseconds: 0, waitedMilliseconds: 0 };
  private firstRead?: number;

  record({ delivery, tally }: Outcome, waitingSince: number): void {
    const now = performance.now();
    this.firstRead ??= waitingSince;
    this.totals.elapsedMilliseconds = now - this.firstRead;
    this.totals.waitedMilliseconds += now - waitingSince;
    mergeTally(this.tally, tally);
    if (!delivery) return;
    const { data } = delivery.parcel;
    this.totals.batches++;
    this.totals.samples += data.imageIds.length;
    this.totals.instances += data.annotationIds.length;
  }

  snapshot(badFiles: Iterable<string>): LoaderStats {
    return { ...this.totals, ...structuredClone(this.tally), badFiles: [...badFiles] };
  }
}
