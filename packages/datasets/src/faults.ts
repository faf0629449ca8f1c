import { type ErrorPlace, MasklineError } from '@maskline/core';
import { isSystemFault, retrySystemFaults, systemFault } from '@maskline/core/engine';
import { locateError } from '@maskline/core/plugin';

/** Milliseconds. Short, since they block the thread. */
const LOOKUP_PAUSES = [1, 5, 20, 75, 300];

export function unreadable(file: string, cause: unknown): MasklineError {
  const { code, message } = cause as NodeJS.ErrnoException;
  const reason = code === 'ENOENT' ? 'there is no such file or folder' : `cannot be read: ${message}`;
  return new MasklineError('UNREADABLE_FILE', reason, { file, cause });
}

/** Reads a file's content. A fault of the system is tried again, and then has kind `run`; any other is the file's. */
export function reading<T>(file: string, read: () => T | Promise<T>): Promise<T> {
  return retrySystemFaults(async () => {
    try {
      return await read();
    } catch (error) {
      throw isSystemFault(error) ? error : unreadable(file, error);
    }
  }, file);
}

/** As `reading`, for a look at a path or a folder. These cannot be awaited: a dataset's `get` makes them too. */
export function looking<T>(path: string, look: () => T): T {
  for (let tries = 0; ; tries++) {
    try {
      return look();
    } catch (error) {
      if (!isSystemFault(error)) throw unreadable(path, error);
      if (tries === LOOKUP_PAUSES.length) throw systemFault(error, path);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOOKUP_PAUSES[tries]);
    }
  }
}

/** The error with its place, if the data is at fault. Any other is thrown on, so that it never becomes a finding. */
export function dataFault(error: unknown, place: ErrorPlace = {}): MasklineError {
  const located = locateError(error, place);
  if (located.kind === 'data') return located;
  throw located;
}

/** For a look at files that were not asked for, whose faults must not stop the opening. */
export async function unlessBad<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    dataFault(error);
    return undefined;
  }
}
