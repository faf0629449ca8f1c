import { MasklineError } from '../errors.js';

const TOO_MANY_FILES = 'too many files are open; raise the limit with ulimit -n, or use fewer `workers`';
const NO_MEMORY = 'the system is out of memory; use a lower `memoryBudget`';
const BAD_STORAGE = 'the disk or the network file system is failing; check it, then resume';

/** What a healthy file can fail with. Skipping it for these would lose good data, and differently in each run. */
const ADVICE = new Map([
  ...['EMFILE', 'ENFILE'].map((code) => [code, TOO_MANY_FILES] as const),
  ...['ENOMEM', 'ENOBUFS', 'ERR_MEMORY_ALLOCATION_FAILED'].map((code) => [code, NO_MEMORY] as const),
  ...['EIO', 'ESTALE', 'EAGAIN', 'EINTR', 'EBUSY', 'ETIMEDOUT'].map((code) => [code, BAD_STORAGE] as const),
  ...['ENOTCONN', 'ECONNRESET', 'ECONNABORTED', 'EHOSTDOWN', 'EHOSTUNREACH'].map(
    (code) => [code, BAD_STORAGE] as const,
  ),
]);

/** The milliseconds before each further try. */
const PAUSES = [5, 20, 75, 300, 1100];

const codeOf = (error: unknown): string => String((error as { code?: unknown } | null | undefined)?.code);

/** Whether an error from the system is its own fault, and says nothing about the file. */
export const isSystemFault = (error: unknown): boolean => ADVICE.has(codeOf(error));

/** The error for a fault of the system that lasts. Its kind is `run`, so it is never skipped. */
export function systemFault(cause: unknown, file?: string): MasklineError {
  const advice = ADVICE.get(codeOf(cause)) ?? NO_MEMORY;
  const reason = `${advice} (${cause instanceof Error ? cause.message : String(cause)})`;
  return new MasklineError('SYSTEM_FAULT', reason, { file, kind: 'run', cause });
}

/** Tries again after a fault of the system, for a second and a half in all. Other errors pass through. */
export async function retrySystemFaults<T>(work: () => T | Promise<T>, file?: string): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!isSystemFault(error)) throw error;
      if (tries === PAUSES.length) throw systemFault(error, file);
      await new Promise((resolve) => setTimeout(resolve, PAUSES[tries]));
    }
  }
}
