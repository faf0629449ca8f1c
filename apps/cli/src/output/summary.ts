import type { Tally } from '@maskline/core';
import type { LoaderStats } from '@maskline/loader';
import { inFlags } from '../languages/flags.js';
import { counted, showNumber } from './terminal.js';

const BAD_FILES_SHOWN = 5;

const largestFirst = (table: Record<string, number>): [string, number][] =>
  Object.entries(table).sort(([, a], [, b]) => b - a);

function byReason(table: Record<string, number>): string {
  const reasons = largestFirst(table);
  const total = reasons.reduce((sum, [, count]) => sum + count, 0);
  const details = reasons.map(([reason, count]) => `${reason} ${showNumber(count)}`).join(', ');
  return total > 0 ? `${showNumber(total)} (${details})` : '0';
}

const seconds = (milliseconds: number): string => `${showNumber(milliseconds / 1000, 2)} s`;

/** What a pipeline dropped and why, and what it warned of. */
export function describeTally({ droppedInstances, skippedSamples, lostKeypoints, warnings }: Tally): string[] {
  return [
    `Dropped instances: ${byReason(droppedInstances)}`,
    `Skipped samples: ${byReason(skippedSamples)}`,
    ...(lostKeypoints > 0 ? [`Keypoints that left the image: ${showNumber(lostKeypoints)}`] : []),
    ...Object.entries(warnings).map(
      ([code, { count, message }]) => `warning ${code} (${showNumber(count)}): ${inFlags(message)}`,
    ),
  ];
}

export function describeRun(stats: LoaderStats): string[] {
  const { batches, samples, instances, elapsedMilliseconds: elapsed, waitedMilliseconds: waited, badFiles } = stats;
  if (batches === 0) return ['No batches were left to make.', ...describeTally(stats)];
  const made = [counted(batches, 'batch', 'batches'), counted(samples, 'sample'), counted(instances, 'instance')];
  const stages = largestFirst(stats.milliseconds).map(([stage, time]) => `${stage} ${seconds(time)}`);
  const more = badFiles.length > BAD_FILES_SHOWN ? ', ...' : '';
  return [
    `${made.join(', ')} in ${seconds(elapsed)} (${showNumber((1000 * samples) / elapsed, 1)} samples/s)`,
    `Waited for batches: ${seconds(waited)} (${showNumber((100 * waited) / elapsed)}% of the time)`,
    `Time by stage, summed over work in parallel: ${stages.join(', ')}`,
    ...describeTally(stats),
    ...(badFiles.length > 0
      ? [`Bad files: ${showNumber(badFiles.length)} (${badFiles.slice(0, BAD_FILES_SHOWN).join(', ')}${more})`]
      : []),
  ];
}
