// Goes through a dataset's many small files, and says how far it is.
import { setImmediate } from 'node:timers/promises';

export interface OpeningProgress {
  /** What is being read, in words for a person, such as `label files`. An opening may go through several kinds. */
  readonly unit: string;
  readonly done: number;
  readonly total: number;
}

/** Whoever hears of the progress. A dataset's options will do. */
interface Listener {
  readonly onProgress?: (progress: OpeningProgress) => void;
}

type Read<T> = (item: T, position: number) => void | Promise<void>;

const READS_IN_FLIGHT = 16;
const REPORT_MILLISECONDS = 100;

/** Calls `read` for one item after another, so that what it adds to a draft is in their order. */
export async function readInTurn<T>(
  listener: Listener,
  unit: string,
  items: readonly T[],
  read: Read<T>,
): Promise<void> {
  const advance = startCounting(listener, unit, items.length);
  for (let position = 0; position < items.length; position++) {
    await read(items[position], position);
    // Small files are read without waiting, which would keep signals and timers from being heard.
    if (advance()) await setImmediate();
  }
}

/** Calls `read` for a few items at a time. They end in any order. */
export function readAtOnce<T>(listener: Listener, unit: string, items: readonly T[], read: Read<T>): Promise<void> {
  const advance = startCounting(listener, unit, items.length);
  return forEachIndex(items.length, async (position) => {
    await read(items[position], position);
    advance();
  });
}

/** Calls `work` for each index, a few at a time, with no queue that grows with the count. A failure ends them all. */
export async function forEachIndex(count: number, work: (index: number) => Promise<void>): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    try {
      while (next < count) await work(next++);
    } finally {
      next = count;
    }
  };
  const lanes = await Promise.allSettled(Array.from({ length: READS_IN_FLIGHT }, lane));
  for (const outcome of lanes) if (outcome.status === 'rejected') throw outcome.reason;
}

/** Gives the function that counts one more item, and says whether it was time for a report. */
function startCounting({ onProgress }: Listener, unit: string, total: number): () => boolean {
  let done = 0;
  let due = performance.now() + REPORT_MILLISECONDS;
  if (total > 0) onProgress?.({ unit, done, total });
  return () => {
    const isDue = performance.now() >= due;
    if (++done < total && !isDue) return false;
    onProgress?.({ unit, done, total });
    due = performance.now() + REPORT_MILLISECONDS;
    return isDue;
  };
}
