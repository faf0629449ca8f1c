import { randomUUID } from 'node:crypto';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writing } from '@maskline/core/engine';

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
