/** What happened on the way to a batch. Plain data, and the one part of a sample that changes in place. */
export interface Tally {
  /** By reason. */
  readonly droppedInstances: Record<string, number>;
  /** By reason. */
  readonly skippedSamples: Record<string, number>;
  /** Labelled points that left the image. */
  lostKeypoints: number;
  /** By code, with the first message as an example. */
  readonly warnings: Record<string, { count: number; readonly message: string }>;
  /** By stage. */
  readonly milliseconds: Record<string, number>;
}

export function createTally(): Tally {
  return { droppedInstances: {}, skippedSamples: {}, lostKeypoints: 0, warnings: {}, milliseconds: {} };
}

/** Adds to one of a tally's tables, as in `count(tally.skippedSamples, 'empty')`. */
export function count(table: Record<string, number>, key: string, amount = 1): void {
  if (amount !== 0) table[key] = (table[key] ?? 0) + amount;
}

export function warn(tally: Tally, code: string, message: string, times = 1): void {
  (tally.warnings[code] ??= { count: 0, message }).count += times;
}

export function mergeTally(total: Tally, part: Tally): void {
  for (const table of ['droppedInstances', 'skippedSamples', 'milliseconds'] as const) {
    for (const [key, amount] of Object.entries(part[table])) count(total[table], key, amount);
  }
  for (const [code, warning] of Object.entries(part.warnings)) warn(total, code, warning.message, warning.count);
  total.lostKeypoints += part.lostKeypoints;
}
