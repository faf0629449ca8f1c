import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { venvPython } from '../../scripts/python-env.js';
import { chart } from './chart.js';
import { table } from './results.js';
import { COMPARISONS, type Contender } from './workloads.js';

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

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

const PEER_ENVIRONMENT = {
  ...process.env,
  PYTHONPATH: beside('../../apps/python/src'),
  NO_ALBUMENTATIONS_UPDATE: '1',
  // Lets glibc reuse large blocks, which spares the peers most page faults.
  MALLOC_MMAP_THRESHOLD_: String(2 ** 30),
  MALLOC_TRIM_THRESHOLD_: String(2 ** 31),
};

function measure({ script, job, pinned }: Contender): number {
  const workers = pinned ? 1 : availableParallelism();
  const python = script.endsWith('.py');
  const [command, ...args] = [
    ...(pinned ? ['taskset', '--cpu-list', '0'] : []),
    ...(python ? [venvPython(), beside(`../peers/${script}`)] : [process.execPath, beside(`maskline/${script}`)]),
    JSON.stringify({ data, seconds: Number(flags.seconds), workers, ...job }),
  ];
  const env =
    python && script !== 'maskline_client.py'
      ? PEER_ENVIRONMENT
      : { ...process.env, PYTHONPATH: PEER_ENVIRONMENT.PYTHONPATH };
  const output = execFileSync(command, args, { env, encoding: 'utf8', stdio: 'pipe' });
  return Number(output.trim().split('\n').at(-1));
}

const wanted = new RegExp(flags.only);
const comparisons = COMPARISONS.filter(({ workload, against }) => wanted.test(`${workload} against ${against}`));
const keyOf = (contender: Contender): string => JSON.stringify(contender);
const contenders = new Map(comparisons.flatMap(({ ours, theirs }) => [ours, theirs]).map((one) => [keyOf(one), one]));
const rates = new Map([...contenders.keys()].map((key) => [key, [] as number[]]));

// Each round runs everyone once, so that a slow spell of the machine falls on all of them.
for (let round = 1; round <= Number(flags.rounds); round++) {
  for (const [key, contender] of contenders) {
    const rate = measure(contender);
    rates.get(key)?.push(rate);
    console.error(`round ${round}: ${rate.toFixed(2).padStart(10)}  ${key}`);
  }
}

const results = comparisons.map((comparison) => ({
  ...comparison,
  ourRates: rates.get(keyOf(comparison.ours)) ?? [],
  theirRates: rates.get(keyOf(comparison.theirs)) ?? [],
}));
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}\n\n${table(results)}`);
if (flags.chart) writeFileSync(flags.chart, chart(results));
