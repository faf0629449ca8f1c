import { SingleBar } from 'cli-progress';

export interface Progress {
  advance(by?: number): void;
  stop(): void;
}

/** In a log file, a line every so often takes the place of the bar. */
const LOG_INTERVAL = 10_000;

export function startProgress(total: number, unit: string): Progress {
  const bar = new SingleBar({
    format: `[{bar}] {value}/{total} ${unit}, {duration_formatted}`,
    barsize: 30,
    stream: process.stderr,
    noTTYOutput: true,
    notTTYSchedule: LOG_INTERVAL,
    // Leaves the terminal's own settings alone, since a kill could not restore them.
    linewrap: true,
  });
  if (total > 0) bar.start(total, 0);
  return { advance: (by = 1) => bar.increment(by), stop: () => bar.stop() };
}
