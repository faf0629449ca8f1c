import { basename, dirname, resolve } from 'node:path';
import { unlessBad } from '../faults.js';
import { groupBy } from '../file-names.js';
import { isFolder } from '../files.js';
import type { Reader, Split } from './reader.js';
import { isSplitName, splitWordIn } from './split-names.js';

/** The split that a path names: `valid/`, `valid/_annotations.json` or `instances_val.json`. */
export function splitNameOf(path: string): string | undefined {
  const [own, parent] = [basename(resolve(path)), basename(dirname(resolve(path)))];
  if (isFolder(path)) return isSplitName(own) ? own : undefined;
  return isSplitName(parent) ? parent : splitWordIn(own);
}

/** A dataset's splits. For one that was opened by its own path: those of the folder that holds it, if it is one of them. */
export async function splitsAround<Own extends Split>(
  reader: Reader<Own>,
  split: Own,
  found: readonly Own[],
): Promise<readonly Own[]> {
  if (found.length !== 1) return found;
  if (reader.beside) return reader.beside(split);
  if (splitNameOf(split.path) === undefined) return [];
  const parent = dirname(resolve(split.path));
  const folder = !isFolder(split.path) && isSplitName(basename(parent)) ? dirname(parent) : parent;
  const splits = (await unlessBad(() => reader.splits(folder, {}))) ?? [];
  return splits.some(({ name, categorySource }) => name && categorySource === split.categorySource) ? splits : [];
}

/** Those whose categories have a part in this split's labels: one for each source of categories. */
export function relatedSplits<Own extends Split>(split: Own, all: readonly Own[]): Own[] {
  const rest = all.filter((other) => {
    const isRelated = isSplitName(other.name ?? '') && other.family === split.family && !other.fault;
    return isRelated && other.categorySource !== split.categorySource;
  });
  return [...groupBy(rest, ({ categorySource }) => categorySource).values()].map(([first]) => first);
}
