import type { OpenDataset } from '@maskline/datasets';
import { createLoader, type LoaderOptions, type LoaderStats } from '@maskline/loader';
import { hasRotatedBoxes } from './boxes.js';
import { drawPairs } from './pairs.js';
import type { Pair } from './sheet.js';
import { TILE_FORMAT } from './tile.js';

interface PreviewRun extends Pick<LoaderOptions, 'pipeline' | 'seed' | 'onError' | 'options' | 'evaluation'> {
  readonly dataset: OpenDataset;
}

/** Runs a loader until it has given `count` images, or has no more. */
export async function collectPairs(run: PreviewRun, count: number): Promise<{ pairs: Pair[]; stats: LoaderStats }> {
  const collate = { ...TILE_FORMAT, ...(hasRotatedBoxes(run.dataset) && { rotatedBoxes: true }) };
  const loader = createLoader({
    ...run,
    // Batches of one slot, so that the counts cover little more than what is shown.
    ...{ batchSize: 1, workers: 0, prefetch: 0, collate },
    // A budget guards a training run. A sheet shows the images that there are.
    errorBudget: 1,
    // A dataset with few images is shown in several epochs' draws.
    epochs: run.evaluation ? 1 : count,
  });
  const pairs: Pair[] = [];
  for await (const batch of loader) {
    pairs.push(...(await drawPairs(batch, count - pairs.length, run.dataset)));
    if (pairs.length >= count) break;
  }
  const stats = loader.stats();
  // Only the sheet asked for masks.
  delete stats.warnings.MASK_FROM_BOX;
  return { pairs, stats };
}
