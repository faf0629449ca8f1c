import { isMasklineError, MasklineError } from '@maskline/core';
import type { DatasetOptions, OpenDataset } from '@maskline/datasets';
import { openForWriting, splitsToKeep } from '@maskline/datasets/writers';
import { resolveDataset } from '../resolve-dataset.js';

/** One dataset, or splits by their names. */
export type Source = { readonly whole: OpenDataset } | { readonly splits: Readonly<Record<string, OpenDataset>> };

/** Opens what is to be exported. `--format` is easily taken for the format to write, and then the file is not to blame. */
export async function openSource(path: string | undefined, options: DatasetOptions, asOne: boolean): Promise<Source> {
  try {
    return await openSplits(path, options, asOne);
  } catch (cause) {
    const { format, ...others } = options;
    if (format === undefined || !isMasklineError(cause) || cause.kind === 'run') throw cause;
    if (!(await openSplits(path, others, asOne).catch(() => undefined))) throw cause;
    const reason =
      `--format names the format to read, and this dataset does not open as ${format}; leave it out. ` +
      'An export is written as COCO, or with --to yolo as YOLO';
    throw new MasklineError('BAD_OPTION', reason, { stage: 'export', file: path, kind: 'usage', cause });
  }
}

async function openSplits(path: string | undefined, options: DatasetOptions, asOne: boolean): Promise<Source> {
  const names = path === undefined || asOne ? [] : await splitsToKeep(path, options);
  if (names.length === 0) return { whole: await resolveDataset(path, options, openForWriting) };
  const splits: Record<string, OpenDataset> = {};
  for (const split of names) splits[split] = await resolveDataset(path, { ...options, split }, openForWriting);
  return { splits };
}
