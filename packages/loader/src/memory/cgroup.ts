import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

/** What Linux's control groups allow this process. Infinite where they set no limit, or on another system. */
export interface GroupLimits {
  readonly cores: number;
  readonly bytes: number;
}

/** Node 20 ignores a CPU quota, and sees only the innermost group's memory limit. */
export function readGroupLimits(root = '/'): GroupLimits {
  const groups = read(join(root, 'proc/self/cgroup'))
    .split('\n')
    .map((line) => /^\d+:([^:]*):(.*)$/.exec(line))
    .filter((match) => match !== null);

  /** The tightest limit from this process's group up to the top. Version 2 has one tree, under no controller's name. */
  const tightest = (controller: string, limitIn: (folder: string) => number): number => {
    const limits = groups
      .filter(([, controllers]) => controllers.split(',').includes(controller))
      .flatMap(([, , path]) => lineage(path).map((group) => limitIn(join(root, 'sys/fs/cgroup', controller, group))));
    // `max` and a missing file give NaN or 0, and version 1 writes -1.
    return Math.min(...limits.filter((limit) => limit > 0));
  };
  const numberIn = (folder: string, file: string): number => Number(read(join(folder, file)));
  const quota = (folder: string): number => {
    const [time, period] = read(join(folder, 'cpu.max')).split(' ').map(Number);
    return time / period;
  };
  return {
    cores: Math.min(
      tightest('', quota),
      tightest('cpu', (folder) => numberIn(folder, 'cpu.cfs_quota_us') / numberIn(folder, 'cpu.cfs_period_us')),
    ),
    bytes: Math.min(
      tightest('', (folder) => numberIn(folder, 'memory.max')),
      tightest('memory', (folder) => numberIn(folder, 'memory.limit_in_bytes')),
    ),
  };
}

const lineage = (path: string): string[] =>
  posix.dirname(path) === path ? [path] : [path, ...lineage(posix.dirname(path))];

function read(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
