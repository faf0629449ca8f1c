import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { venvPython } from '../../scripts/python-env.js';
import type { Answer, Job } from './job.js';
import { usageOf } from './process-tree.js';
import type { Turn } from './results.js';
import type { Contender } from './workloads.js';

export const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const SETTINGS = {
  PYTHONPATH: beside('../../apps/python/src'),
  NO_ALBUMENTATIONS_UPDATE: '1',
  HF_HUB_OFFLINE: '1',
};

/** Lets glibc reuse large blocks, which spares most peers most page faults. */
const TUNED_MALLOC = {
  MALLOC_MMAP_THRESHOLD_: String(2 ** 30),
  MALLOC_TRIM_THRESHOLD_: String(2 ** 31),
};

/**
 * DALI allocates on its own threads, where those settings cause page faults and double its processor time.
 * Ultralytics' memory is compared with ours, and they would raise it.
 */
const WITH_PLAIN_MALLOC = /^(maskline|dali|ultralytics)/;

export interface ContenderProcess {
  /** The first turn of each variant is its warm-up. */
  takeTurn(variant?: string): Promise<Turn>;
  stop(): Promise<unknown>;
}

/** Starts a contender. It idles between its turns. */
export function startContender(contender: Contender, common: Partial<Job>): ContenderProcess {
  const { script, job, pinned } = contender;
  const python = script.endsWith('.py');
  const [command, ...args] = [
    ...(pinned ? ['taskset', '--cpu-list', '0'] : []),
    ...(python ? [venvPython(), beside(`../peers/${script}`)] : [process.execPath, beside(`maskline/${script}`)]),
    JSON.stringify({ ...common, workers: pinned ? 1 : availableParallelism(), ...job }),
  ];
  const env = { ...process.env, ...SETTINGS, ...(python && !WITH_PLAIN_MALLOC.test(script) && TUNED_MALLOC) };
  const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines: AsyncIterator<string> = createInterface(child.stdout)[Symbol.asyncIterator]();

  async function nextAnswer(): Promise<Answer> {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value.startsWith('answer ')) return JSON.parse(line.value.slice('answer '.length)) as Answer;
    }
    throw new Error(`${script} ended without a rate`);
  }

  return {
    async takeTurn(variant = '') {
      const before = usageOf(child.pid!);
      child.stdin.write(`${variant}\n`);
      const answer = await nextAnswer();
      const after = usageOf(child.pid!);
      return { ...answer, usage: before && after && { ...after, cpuSeconds: after.cpuSeconds - before.cpuSeconds } };
    },
    stop() {
      child.stdin.end();
      return once(child, 'exit');
    },
  };
}
