import { randomUUID } from 'node:crypto';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MasklineError } from '@maskline/core';

/** Runs work that writes at or below `place`. What the system refuses, as on a full disk, gets a code and a path. */
export async function writing<T>(place: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    throw new MasklineError('WRITE_FAILED', `cannot write: ${cause.message}`, { file: place, kind: 'run', cause });
  }
}

/** Writes under the name `draft`, in the same folder, and then renames. After a crash the file is whole or as it was. */
export function writeWhole(
  file: string,
  content: string | Uint8Array | Uint8Array[],
  draft = draftFor(file),
): Promise<void> {
  return writing(file, async () => {
    try {
      await writeFile(draft, content, { flush: true });
      await rename(draft, file);
    } catch (error) {
      await rm(draft, { force: true }).catch(() => undefined);
      throw error;
    }
  });
}

/** Not after the file's own name, which may be as long as a name can be. */
const draftFor = (file: string): string => join(dirname(file), `.${randomUUID()}.partial`);
