import { isatty } from 'node:tty';
import type { DatasetOptions, OpeningProgress } from '@maskline/datasets';
import { type Progress, startProgress } from './progress.js';

const STDERR = 2;
/** A dataset that opens sooner shows nothing. */
const QUIET_MILLISECONDS = 1000;

/** The ranks of one machine share a terminal. */
const isFirstRank = (): boolean => Number(process.env.LOCAL_RANK ?? 0) <= 0;

/** Runs an opening with the option that shows, on a terminal, a bar for each kind of file that it reads. */
export async function withOpeningProgress<T>(
  open: (options: Pick<DatasetOptions, 'onProgress'>) => Promise<T>,
): Promise<T> {
  if (!isatty(STDERR) || !isFirstRank()) return open({});
  const quietUntil = performance.now() + QUIET_MILLISECONDS;
  let bar: Progress | undefined;
  let shown = 0;
  const stop = (): void => {
    bar?.stop();
    [bar, shown] = [undefined, 0];
  };
  const onProgress = ({ unit, done, total }: OpeningProgress): void => {
    if (done === 0) return stop();
    if (done < total && performance.now() >= quietUntil) bar ??= startProgress(total, unit);
    if (!bar) return;
    bar.advance(done - shown);
    shown = done;
    if (done === total) stop();
  };
  try {
    return await open({ onProgress });
  } finally {
    stop();
  }
}
