// What a process and its descendants use, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';

/** The kernel reports times in hundredths of a second on every architecture that Node runs on. */
const TICKS_A_SECOND = 100;

export interface Usage {
  readonly cpuSeconds: number;
  /** Proportional set size: a page that several processes map is divided among them. */
  readonly bytes: number;
  /** The part of `bytes` that is not the first process's. */
  readonly workerBytes: number;
}

/** Empty for a process that has just ended, and for a kernel thread's memory. */
function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '')) return '';
    throw error;
  }
}

function statOf(pid: number): { pid: number; parent: number; ticks: number } {
  const text = procFile(pid, 'stat');
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  // User and system time, its own and that of its children that have ended.
  return { pid, parent: Number(fields[1]), ticks: sum(fields.slice(11, 15).map(Number)) };
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

const bytesOf = (pid: number): number => 1024 * Number(/^Pss: +(\d+)/m.exec(procFile(pid, 'smaps_rollup'))?.[1] ?? 0);

/** Undefined on other systems. */
export function usageOf(root: number): Usage | undefined {
  if (process.platform !== 'linux') return undefined;
  const all = readdirSync('/proc').map(Number).filter(Number.isInteger).map(statOf);
  const tree = all.filter(({ pid }) => pid === root);
  for (const member of tree) tree.push(...all.filter(({ parent }) => parent === member.pid));
  const bytes = tree.map(({ pid }) => bytesOf(pid));
  return {
    cpuSeconds: sum(tree.map(({ ticks }) => ticks)) / TICKS_A_SECOND,
    bytes: sum(bytes),
    workerBytes: sum(bytes.slice(1)),
  };
}
