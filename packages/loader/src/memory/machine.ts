import { availableParallelism, totalmem } from 'node:os';
import { readGroupLimits } from './cgroup.js';

/** This rank's part of the machine. */
export interface MachineShare {
  readonly cores: number;
  readonly bytes: number;
  /** Of the process with all its fellow ranks. */
  readonly totalBytes: number;
}

/** Where the launcher does not say how many ranks a host has: the GPUs of a usual server. */
const USUAL_RANKS_A_HOST = 8;

export function machineShare(
  worldSize: number,
  hostCores = availableParallelism(),
  limits = readGroupLimits(),
): MachineShare {
  const stated = Number(process.env.LOCAL_WORLD_SIZE);
  const known = stated >= 1 ? stated : undefined;
  const cores = Math.min(hostCores, Math.ceil(limits.cores));
  const totalBytes = Math.min(totalmem(), limits.bytes);
  return {
    // Too many threads only wait for each other, but too much memory ends the run: only there do we guess.
    cores: Math.max(Math.floor(cores / (known ?? 1)), 1),
    bytes: totalBytes / (known ?? Math.min(worldSize, USUAL_RANKS_A_HOST)),
    totalBytes,
  };
}
