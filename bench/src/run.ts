import { existsSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { chart } from './chart.js';
import { beside, type ContenderProcess, startContender } from './contender-process.js';
import { table } from './results.js';
import { type Comparison, COMPARISONS, type Contender } from './workloads.js';

const { values: flags } = parseArgs({
  options: {
    rounds: { type: 'string', default: '3' },
    seconds: { type: 'string', default: '4' },
    only: { type: 'string', default: '' },
    chart: { type: 'string' },
  },
});

const data = beside('../../../shared/data');
if (!existsSync(data)) throw new Error(`The benchmark needs the real data in ${data}`);

const keyOf = (contender: Contender): string => JSON.stringify(contender);

/** The contenders, in groups that hold both sides of each comparison. */
function heats(comparisons: readonly Comparison[]): Map<string, Contender>[] {
  let groups: Map<string, Contender>[] = [];
  for (const { ours, theirs } of comparisons) {
    const pair = [ours, theirs].map((contender) => [keyOf(contender), contender] as const);
    const joined = groups.filter((group) => pair.some(([key]) => group.has(key)));
    const merged = new Map([...joined.flatMap((group) => [...group]), ...pair]);
    groups = [...groups.filter((group) => !joined.includes(group)), merged];
  }
  return groups;
}

const wanted = new RegExp(flags.only);
const comparisons = COMPARISONS.filter(({ workload, against }) => wanted.test(`${workload} against ${against}`));
const rates = new Map<string, number[]>();

for (const heat of heats(comparisons)) {
  const running = new Map<string, ContenderProcess>();
  for (const [key, contender] of heat) {
    running.set(key, await startContender(contender, { data, seconds: Number(flags.seconds) }));
  }
  // They take turns, so that a slow spell of the machine falls on all of them.
  for (let round = 1; round <= Number(flags.rounds); round++) {
    for (const [key, contender] of running) {
      const rate = await contender.measure();
      rates.set(key, [...(rates.get(key) ?? []), rate]);
      console.error(`round ${round}: ${rate.toFixed(2).padStart(10)}  ${key}`);
    }
  }
  await Promise.all([...running.values()].map((contender) => contender.stop()));
}

const results = comparisons.map((comparison) => ({
  ...comparison,
  ourRates: rates.get(keyOf(comparison.ours)) ?? [],
  theirRates: rates.get(keyOf(comparison.theirs)) ?? [],
}));
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}\n\n${table(results)}`);
if (flags.chart) writeFileSync(flags.chart, chart(results));
