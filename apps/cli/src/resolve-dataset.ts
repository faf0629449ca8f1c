import { badOption } from '@maskline/core';
import { type DatasetOptions, type OpenDataset, openDataset } from '@maskline/datasets';
import { cachedDemo } from './demo/files.js';
import { withOpeningProgress } from './output/opening-progress.js';

/** Opens a dataset, or the demo if there is no path. */
export async function resolveDataset(
  path: string | undefined,
  options: DatasetOptions = {},
  open = openDataset,
): Promise<OpenDataset> {
  if (path !== undefined) return withOpeningProgress((progress) => open(path, { ...options, ...progress }));
  // Otherwise a forgotten path would quietly run the demo.
  for (const key of ['images', 'split'] as const) {
    if (options[key] !== undefined) throw badOption('maskline', key, 'given with a dataset', options[key]);
  }
  const { annotations, images } = await cachedDemo();
  return open(annotations, { ...options, images });
}
