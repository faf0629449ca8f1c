import { basename, dirname, resolve } from 'node:path';
import { unlessBad } from '../faults.js';
import { groupBy } from '../file-names.js';
import { isFolder } from '../files.js';
import type { DatasetOptions } from '../options.js';
import { Draft } from '../store/draft.js';
import type { FoundDataset } from './choose-reader.js';
import type { Split } from './reader.js';
import { shareCategories, type SplitCategories } from './share-categories.js';
import { isSplitName, splitWordIn } from './split-names.js';

/** Reads one split, with the labels that all the dataset's splits have in common. */
export async function readSplit(found: FoundDataset, split: Split, options: DatasetOptions): Promise<Draft> {
  if (split.fault) throw split.fault;
  const draft = new Draft(found.format, split.path, options);
  const openedAlone = found.splits.length === 1;
  draft.split = split.name ?? splitNameOf(split.path);
  await found.reader.read(draft, split, found.splits);

  const others: SplitCategories[] = [];
  // Pinning settles the labels by itself.
  if (!options.pinCategories) {
    const all = openedAlone ? await splitsBeside(found, split) : found.splits;
    const rest = all.filter((other) => {
      const isRelated = isSplitName(other.name ?? '') && other.family === split.family && !other.fault;
      return isRelated && other.categorySource !== split.categorySource;
    });
    for (const [other] of groupBy(rest, ({ categorySource }) => categorySource).values()) {
      const categories = await unlessBad(() => found.reader.categories(other, options, all));
      if (categories?.length) others.push({ split: other.name, categories });
    }
  }
  shareCategories(draft, others, openedAlone);
  return draft;
}

/** The split that a path names: `valid/`, `valid/_annotations.json` or `instances_val.json`. */
function splitNameOf(path: string): string | undefined {
  const [own, parent] = [basename(resolve(path)), basename(dirname(resolve(path)))];
  if (isFolder(path)) return isSplitName(own) ? own : undefined;
  return isSplitName(parent) ? parent : splitWordIn(own);
}

/** For a split that was opened by its own path: the splits of the folder that holds it, if it is one of them. */
async function splitsBeside({ reader }: FoundDataset, split: Split): Promise<readonly Split[]> {
  if (splitNameOf(split.path) === undefined) return [];
  const parent = dirname(resolve(split.path));
  const folder = !isFolder(split.path) && isSplitName(basename(parent)) ? dirname(parent) : parent;
  const splits = (await unlessBad(() => reader.splits(folder, {}))) ?? [];
  return splits.some(({ name, categorySource }) => name && categorySource === split.categorySource) ? splits : [];
}
