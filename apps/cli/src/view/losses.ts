import { setImmediate } from 'node:timers/promises';
import { withoutVoid } from '@maskline/core/plugin';
import { skipped } from './draws.js';
import { faultOf } from './faults.js';
import { type Fault, type LossCounts, sizeBin } from './protocol.js';
import { originOf, type Run, trace } from './trace.js';

/** After this an answer holds what there is, so that the page can show progress, or lose interest. */
const ANSWER_MILLISECONDS = 250;

/** Counts some of `total` samples, from the one numbered `from`. Together they are spread evenly over the dataset. */
export async function countLosses(run: Run, from: number, total: number): Promise<LossCounts> {
  const { length } = run.dataset;
  const rows = new Map<string, LossCounts['rows'][number]>();
  const add = (label: number, side: number, cause?: string): void => {
    const bin = sizeBin(side);
    const key = `${label} ${bin} ${cause}`;
    rows.set(key, { label, bin, cause, count: (rows.get(key)?.count ?? 0) + 1 });
  };
  const faults: Fault[] = [];
  const end = performance.now() + ANSWER_MILLISECONDS;
  let next = from;
  do {
    const image = length > total ? Math.floor((next * length) / total) : next % length;
    const traced = await trace(run, image, Math.floor(next / length));
    const { results, losses, error } = traced;
    if (error && error.kind !== 'data') throw error;
    if (results.length === 0) faults.push(faultOf(error ?? skipped(traced)));
    for (const { label, side, step, reason } of error ? [] : losses) add(label, side, `${step}: ${reason}`);
    // An instance that several views show was kept once.
    const kept = results.flatMap((sample) => withoutVoid(sample).instances);
    for (const each of new Map(kept.map((each) => [originOf(each).key, each])).values())
      add(each.label, originOf(each).side);
    await setImmediate();
  } while (++next < total && performance.now() < end);
  return { samples: next - from, skipped: faults.length, fault: faults[0], rows: [...rows.values()] };
}
