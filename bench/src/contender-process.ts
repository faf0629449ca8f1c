import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { venvPython } from '../../scripts/python-env.js';
import type { Job } from './job.js';
import type { Contender } from './workloads.js';

export const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const SETTINGS = { PYTHONPATH: beside('../../apps/python/src'), NO_ALBUMENTATIONS_UPDATE: '1' };

const PEER_SETTINGS = {
  // Lets glibc reuse large blocks, which spares the peers most page faults.
  MALLOC_MMAP_THRESHOLD_: String(2 ** 30),
  MALLOC_TRIM_THRESHOLD_: String(2 ** 31),
};

export interface ContenderProcess {
  measure(): Promise<number>;
  stop(): Promise<unknown>;
}

/** Starts a contender and lets it warm up. It then idles between measurements. */
export async function startContender(contender: Contender, common: Partial<Job>): Promise<ContenderProcess> {
  const { script, job, pinned } = contender;
  const python = script.endsWith('.py');
  const isPeer = python && !script.startsWith('maskline');
  const [command, ...args] = [
    ...(pinned ? ['taskset', '--cpu-list', '0'] : []),
    ...(python ? [venvPython(), beside(`../peers/${script}`)] : [process.execPath, beside(`maskline/${script}`)]),
    JSON.stringify({ ...common, workers: pinned ? 1 : availableParallelism(), ...job }),
  ];
  const env = { ...process.env, ...SETTINGS, ...(isPeer && PEER_SETTINGS) };
  const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines: AsyncIterator<string> = createInterface(child.stdout)[Symbol.asyncIterator]();

  async function nextRate(): Promise<number> {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value.startsWith('rate ')) return Number(line.value.slice('rate '.length));
    }
    throw new Error(`${script} ended without a rate`);
  }

  await nextRate();
  return {
    measure() {
      child.stdin.write('\n');
      return nextRate();
    },
    stop() {
      child.stdin.end();
      return once(child, 'exit');
    },
  };
}
