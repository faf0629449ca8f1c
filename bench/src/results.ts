import type { Comparison } from './workloads.js';

/** A comparison with the rate of each side in each round. */
export interface Result extends Comparison {
  readonly ourRates: readonly number[];
  readonly theirRates: readonly number[];
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const rounded = (value: number): string => Number(value.toPrecision(3)).toLocaleString('en-US');

const withSpread = (rates: readonly number[]): string =>
  `${rounded(median(rates))} (${rounded(Math.min(...rates))}–${rounded(Math.max(...rates))})`;

/** A Markdown table: medians with the lowest and highest round, and the ratio of the medians. */
export function table(results: readonly Result[]): string {
  const rows = results.map(({ workload, against, target, ourRates, theirRates }) => {
    const ratio = median(ourRates) / median(theirRates);
    const verdict = target === undefined ? '' : `${target}x${ratio < target ? ', **missed**' : ''}`;
    return [workload, withSpread(ourRates), against, withSpread(theirRates), `${rounded(ratio)}x`, verdict];
  });
  const heading = ['Workload', 'Maskline', 'Against', 'Its rate', 'Ratio', 'Target'];
  const widths = heading.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
