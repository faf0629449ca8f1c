import type { Answer } from './job.js';
import type { Usage } from './process-tree.js';
import type { Comparison } from './workloads.js';

/** One side in one round. `usage` has the processor time of the turn, and the memory after it. */
export interface Turn extends Answer {
  readonly usage: Usage | undefined;
}

export interface Result extends Comparison {
  readonly ourTurns: readonly Turn[];
  readonly theirTurns: readonly Turn[];
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const medianRate = (turns: readonly Turn[]): number => median(turns.map(({ rate }) => rate));

export const rounded = (value: number): string =>
  Number(value.toPrecision(3)).toLocaleString('en-US', { maximumSignificantDigits: 3 });

function withSpread(turns: readonly Turn[]): string {
  const rates = turns.map(({ rate }) => rate);
  return `${rounded(median(rates))} (${rounded(Math.min(...rates))}–${rounded(Math.max(...rates))})`;
}

function markdownTable(heading: readonly string[], rows: readonly string[][]): string {
  const widths = heading.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

/** Medians with the lowest and highest round, and the ratio of the medians. */
export function ratesTable(results: readonly Result[]): string {
  const rows = results.map(({ workload, against, target, ourTurns, theirTurns }) => {
    const ratio = medianRate(ourTurns) / medianRate(theirTurns);
    const verdict = target === undefined ? '' : `${target}x${ratio < target ? ', **missed**' : ''}`;
    return [workload, withSpread(ourTurns), against, withSpread(theirTurns), `${rounded(ratio)}x`, verdict];
  });
  return markdownTable(['Workload', 'Maskline', 'Against', 'Its rate', 'Ratio', 'Target'], rows);
}

function costsOf(turns: readonly Turn[]): string[] {
  const megabytes = (part: 'bytes' | 'workerBytes'): number =>
    Math.max(...turns.map(({ usage }) => usage?.[part] ?? NaN)) / 1e6;
  const milliseconds = median(turns.map(({ usage, items }) => (1000 * (usage?.cpuSeconds ?? NaN)) / items));
  const { start } = turns[0];
  return [
    milliseconds,
    megabytes('bytes'),
    megabytes('workerBytes'),
    start?.firstBatchSeconds,
    start?.firstEpochRate,
  ].map((value) => (value ? rounded(value) : ''));
}

/** What each side spends: the median processor time for an item, the most memory after a turn, and its start. */
export function costsTable(results: readonly Result[]): string {
  const rows = results.flatMap(({ workload, against, ourTurns, theirTurns }) => [
    [workload, 'Maskline', ...costsOf(ourTurns)],
    [workload, against, ...costsOf(theirTurns)],
  ]);
  const heading = [
    'Workload',
    'Side',
    'CPU ms an image',
    'MB in all',
    'MB in workers',
    'First batch, s',
    'First epoch',
  ];
  return markdownTable(heading, [...new Map(rows.map((row) => [row.join(), row])).values()]);
}
