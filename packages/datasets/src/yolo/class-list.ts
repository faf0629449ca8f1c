import { join } from 'node:path';
import type { Category } from '@maskline/core';
import { isFile, namesIn } from '../files.js';
import type { FindingLog } from '../findings.js';
import { toName } from '../names.js';
import { readLines } from '../text-files.js';

/** Label Studio and labelImg write classes.txt, and Darknet obj.names. */
export const usualClassList = (folders: readonly string[]): string | undefined =>
  folders.flatMap((folder) => [join(folder, 'classes.txt'), join(folder, 'obj.names')]).find(isFile);

/** Roboflow writes _darknet.labels, and Darknet's users name theirs after the dataset. */
export function otherClassList(folders: readonly string[]): string | undefined {
  for (const folder of new Set(folders)) {
    const lists = namesIn(folder).filter((name) => /^(classes\.txt|_?darknet\.labels|.*\.names)$/i.test(name));
    if (lists.length === 1) return join(folder, lists[0]);
  }
  return undefined;
}

export const numberedClasses = (length: number): Category[] =>
  Array.from({ length }, (_, id) => ({ id, name: String(id) }));

/** One name a line. A class's number is its line, so a blank line before the last name is a class too. */
export async function readClassList(file: string, findings?: FindingLog): Promise<Category[]> {
  const lines = (await readLines(file)).map(toName);
  return lines.slice(0, lines.findLastIndex(Boolean) + 1).map((name, id) => {
    const message = `line ${id + 1} is blank; it counts as class ${id}, so the names after it keep their lines' numbers`;
    if (!name) findings?.warn('BLANK_CLASS_NAME', message, { file });
    return { id, name: name || String(id) };
  });
}
