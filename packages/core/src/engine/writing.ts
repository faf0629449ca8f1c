import { MasklineError } from '../errors.js';

/** Runs work that writes at or below `place`. What the system refuses, as on a full disk, gets a code and a path. */
export async function writing<T>(place: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    throw new MasklineError('WRITE_FAILED', `cannot write: ${cause.message}`, { file: place, kind: 'run', cause });
  }
}
