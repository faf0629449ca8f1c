import { existsSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { chart } from './chart.js';
import { beside, type ContenderProcess, startContender } from './contender-process.js';
import { costsTable, ratesTable, type Turn } from './results.js';
import { type Comparison, COMPARISONS, type Contender } from './workloads.js';

const { values: flags } = parseArgs({
  options: {
    rounds: { type: 'string', default: '3' },
    seconds: { type: 'string', default: '4' },
    'warm-up': { type: 'string', default: '30' },
    only: { type: 'string', default: '' },
    chart: { type: 'string' },
  },
});

const data = beside('../../../shared/data');
if (!existsSync(data)) throw new Error(`The benchmark needs the real data in ${data}`);

const keyOf = (contender: Contender): string => JSON.stringify(contender);
const processKeyOf = (contender: Contender): string => keyOf({ ...contender, variant: undefined });

/** The contenders, in groups that hold both sides of each comparison, and all that share a process. */
function heats(comparisons: readonly Comparison[]): Map<string, Contender>[] {
  let groups: Map<string, Contender>[] = [];
  for (const { ours, theirs } of comparisons) {
    const pair = [ours, theirs].map((contender) => [keyOf(contender), contender] as const);
    const processes = [ours, theirs].map(processKeyOf);
    const joined = groups.filter((group) => [...group.values()].some((one) => processes.includes(processKeyOf(one))));
    const merged = new Map([...joined.flatMap((group) => [...group]), ...pair]);
    groups = [...groups.filter((group) => !joined.includes(group)), merged];
  }
  return groups;
}

const wanted = new RegExp(flags.only);
const comparisons = COMPARISONS.filter(({ workload, against }) => wanted.test(`${workload} against ${against}`));
if (comparisons.length === 0) throw new Error(`No "WORKLOAD against PEER" matches ${flags.only}`);
const common = { data, seconds: Number(flags.seconds), warmUp: Number(flags['warm-up']) };
const turns = new Map<string, Turn[]>();

for (const heat of heats(comparisons)) {
  const running = new Map<string, ContenderProcess>();
  function takeTurn(contender: Contender): Promise<Turn> {
    const key = processKeyOf(contender);
    running.set(key, running.get(key) ?? startContender(contender, common));
    return running.get(key)!.takeTurn(contender.variant);
  }
  for (const contender of heat.values()) await takeTurn(contender);
  // They take turns, so that a slow spell of the machine falls on all of them.
  for (let round = 1; round <= Number(flags.rounds); round++) {
    for (const [key, contender] of heat) {
      const turn = await takeTurn(contender);
      turns.set(key, [...(turns.get(key) ?? []), turn]);
      console.error(`round ${round}: ${turn.rate.toFixed(2).padStart(10)}  ${key}`);
    }
  }
  await Promise.all([...running.values()].map((contender) => contender.stop()));
}

const results = comparisons.map((comparison) => ({
  ...comparison,
  ourTurns: turns.get(keyOf(comparison.ours)) ?? [],
  theirTurns: turns.get(keyOf(comparison.theirs)) ?? [],
}));
const machine = `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`;
console.log([machine, ratesTable(results), costsTable(results)].join('\n\n'));
if (flags.chart) writeFileSync(flags.chart, chart(results));
