import { type Dataset, MasklineError } from '@maskline/core';
import { badOption, expectNoOtherOptions, optionsOf, tileCount } from '@maskline/core/plugin';
import { sharedInts } from '../store/columns.js';
import { type TiledOptions, type Tiling, toTiling } from '../tiles/options.js';
import { createView, type DatasetView, expectDataset } from './view.js';

const STAGE = 'tiled';

/** A loader holds an epoch's order in memory. */
const MAX_TILES = 2 ** 24;

/**
 * Each tile of each image as one sample: image after image, and row by row. The last tile of a row or column moves back
 * to end at the edge, and an image smaller than a tile is padded with black.
 */
export function tiled<Part extends Dataset>(dataset: Part, options: TiledOptions): DatasetView<Part> {
  const { size, overlap, keepEmpty, pool, ...unknown } = optionsOf(STAGE, options);
  expectNoOtherOptions(STAGE, unknown);
  expectDataset(STAGE, 'the dataset', dataset);
  if (!dataset.summary) throw badOption(STAGE, 'the dataset', 'one with summary(index), for its sizes', 'one without');
  if (dataset.hasTiles) throw badOption(STAGE, 'the dataset', 'one of whole images', 'tiled already');
  return withTiling(dataset, toTiling(STAGE, { size, overlap, keepEmpty, pool }));
}

export function withTiling<Part extends Dataset>(dataset: Part, tiling: Tiling): DatasetView<Part> {
  const { width, height, overlap } = tiling;
  const starts = sharedInts(dataset.length + 1);
  for (let index = 0, total = 0; index < dataset.length; index++) {
    const image = dataset.summary!(index);
    total += tileCount(image.width, width, overlap) * tileCount(image.height, height, overlap);
    if (total > MAX_TILES) {
      const reason = `the images make more than the limit of ${MAX_TILES} tiles; use larger tiles or less overlap`;
      throw new MasklineError('TOO_MANY_TILES', reason, { stage: STAGE, kind: 'usage', expected: MAX_TILES });
    }
    starts[index + 1] = total;
  }
  const { categories, keypointCount, fieldNames, findings = [] } = dataset;
  const about = { categories, keypointCount, fieldNames, findings };
  return createView([dataset], { kind: 'tiles', ...tiling, starts }, about);
}
