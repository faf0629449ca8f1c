import { unlessBad } from '../faults.js';
import type { DatasetOptions } from '../options.js';
import { Draft } from '../store/draft.js';
import type { FoundDataset } from './choose-reader.js';
import type { Split } from './reader.js';
import { relatedSplits, splitNameOf, splitsAround } from './related-splits.js';
import { shareCategories, type SplitCategories } from './share-categories.js';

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
    const all = await splitsAround(found.reader, split, found.splits);
    for (const other of relatedSplits(split, all)) {
      const categories = await unlessBad(() => found.reader.categories(other, options, all));
      if (categories?.length) others.push({ split: other.name, categories });
    }
  }
  shareCategories(draft, others, openedAlone);
  return draft;
}
