import type { Category, Dataset } from '@maskline/core';
import { unlessBad } from '../faults.js';
import { isFile } from '../files.js';
import { joinFieldNames } from '../named-fields.js';
import { openDataset } from '../open.js';
import { checkOptions, type DatasetOptions } from '../options.js';
import { findDataset } from '../readers/choose-reader.js';
import { chooseSplit, distinctSplits, unaskedSplits } from '../readers/choose-split.js';
import { mustBeApart, roleOf } from '../readers/split-names.js';
import type { OpenDataset } from '../store/dataset.js';
import { scanUnreadKeys, type UnreadKeys } from './coco/unread-keys.js';

export interface Origin {
  /** The files and folders that the labels were read from. */
  readonly paths: readonly string[];
  readonly unread?: UnreadKeys;
  /** The fields that the user named. */
  readonly named: Pick<DatasetOptions, 'fields' | 'imageFields'>;
}

// By the list of categories, which subsets share with their dataset. A concatenation has a list of its own.
const origins = new WeakMap<readonly Category[], Origin>();

/** Only for what `openForWriting` opened. */
export const originOf = ({ categories }: Dataset): Origin | undefined => origins.get(categories);

/**
 * As `openDataset`, but the keys of a COCO file that Maskline does not read are kept for `writeDataset`: those of
 * images and annotations as their `fields`. That takes a second pass over the file.
 */
export async function openForWriting(path: string, options: DatasetOptions = {}): Promise<OpenDataset> {
  checkOptions('openDataset', path, options);
  const { format, splits } = await findDataset(path, options);
  const { path: file } = chooseSplit(path, splits, options.split);
  const isCoco = ['coco', 'lvis', 'panoptic'].includes(format) && isFile(file);
  // Opening says better what is wrong with a file.
  const unread = isCoco ? await unlessBad(() => scanUnreadKeys(file, format === 'panoptic')) : undefined;
  const { fields, imageFields } = options;
  const dataset = await openDataset(path, { ...options, ...joinFieldNames({ fields, imageFields }, unread) });
  origins.set(dataset.categories, { paths: [path, file], unread, named: { fields, imageFields } });
  // A key that only dropped annotations have was never asked for.
  const findings = dataset.findings.filter(({ code }) => code !== 'UNKNOWN_FIELD' || fields !== undefined);
  return { ...dataset, findings };
}

/** The names of a dataset's own training, validation and test splits. None if it opens as one, or has other splits. */
export async function splitsToKeep(path: string, options: DatasetOptions = {}): Promise<string[]> {
  checkOptions('openDataset', path, options);
  if (options.split !== undefined) return [];
  const splits = distinctSplits(unaskedSplits((await findDataset(path, options)).splits));
  const all = splits.map(({ name }) => name ?? '');
  const repeatsOthers = (name: string): boolean =>
    roleOf(name) === 'trainval' && ['train', 'val'].every((role) => all.some((other) => roleOf(other) === role));
  const names = all.filter((name) => !repeatsOthers(name));
  const areApart = names.every((name, i) => names.slice(0, i).every((other) => mustBeApart(name, other)));
  return names.length > 1 && areApart ? names : [];
}
