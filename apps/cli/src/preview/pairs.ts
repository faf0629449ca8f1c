import { basename } from 'node:path';
import { collate } from '@maskline/collate';
import { type BatchData, type Id, MasklineError, type Sample, stringifyJson } from '@maskline/core';
import { infoOf } from '@maskline/core/engine';
import { withoutVoid } from '@maskline/core/plugin';
import type { OpenDataset } from '@maskline/datasets';
import { resize } from '@maskline/resize-chunked';
import { firstValueFrom, of } from 'rxjs';
import { counted } from '../output/terminal.js';
import type { CaptionedTile, Pair } from './sheet.js';
import { drawTile, fitTile, TILE_FORMAT, type TileStyle } from './tile.js';

/** Draws the first images of a batch, each beside its source. */
export async function drawPairs(batch: BatchData, count: number, dataset: OpenDataset): Promise<Pair[]> {
  const sources = batch.imageIds.slice(0, count).map((id) => findSample(dataset, id));
  const masks = sources.some(({ instances }) => instances.some(({ mask }) => mask));
  const style = { categories: dataset.categories, masks };
  const pairs: Pair[] = [];
  for (const [image, source] of sources.entries()) {
    const [height, width] = batch.sizes.data.subarray(2 * image);
    const instances = batch.offsets.data[image + 1] - batch.offsets.data[image];
    const caption = `in the batch: ${width}x${height}, ${counted(instances, 'instance')}`;
    pairs.push([
      await drawSource(source, dataset, style, batch.rotatedBoxes !== undefined),
      { ...(await drawTile(batch, image, style)), caption },
    ]);
  }
  return pairs;
}

function findSample(dataset: OpenDataset, imageId: Id): Sample {
  for (let index = 0; index < dataset.length; index++) {
    if (dataset.summary(index).imageId === imageId) return withoutVoid(dataset.get(index));
  }
  const reason = `the pipeline gave an image the id ${stringifyJson(imageId)}, so it has no source to show`;
  throw new MasklineError('UNKNOWN_IMAGE', reason, { stage: 'preview', kind: 'usage' });
}

async function drawSource(
  sample: Sample,
  dataset: OpenDataset,
  style: TileStyle,
  rotatedBoxes: boolean,
): Promise<CaptionedTile> {
  const { width, height, instances, source } = sample;
  // The categories tell the collator of stuff, even where this image has none.
  const context = { ...sample.context, dataset: infoOf(dataset) };
  // Shrunk first, so that a very large image never exists at full size in a batch.
  const fitted = of({ ...sample, context }).pipe(
    resize({ size: fitTile(sample) }),
    collate({ batchSize: 1, ...TILE_FORMAT, rotatedBoxes }),
  );
  const caption = `${width}x${height}, ${counted(instances.length, 'instance')}: ${basename(source.file)}`;
  return { ...(await drawTile(await firstValueFrom(fitted), 0, style)), caption };
}
