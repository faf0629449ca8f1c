import { basename } from 'node:path';
import { type BatchData, MasklineError, type Sample, stringifyJson } from '@maskline/core';
import { type OpenDataset, subset } from '@maskline/datasets';
import { createLoader, type LoaderOptions, type LoaderStats } from '@maskline/loader';
import { hasRotatedBoxes } from './has-rotated-boxes.js';
import type { Look } from './marks.js';
import { batchPanel, PANEL_FORMAT, sourcePanel } from './panel.js';
import { type Group, partnerSize } from './sheet.js';

export interface PreviewRun extends Pick<LoaderOptions, 'pipeline' | 'seed' | 'onError' | 'options' | 'evaluation'> {
  readonly dataset: OpenDataset;
}

export interface Wanted {
  readonly count: number;
  /** Into the dataset. Default: what a loader comes to first. */
  readonly indices?: readonly number[];
}

/** The images with these ids or file names, in that order. All tiles of an image have its id. */
export function indicesOf(dataset: OpenDataset, ids: readonly string[]): number[] {
  const [byId, byFile] = [0, 1].map(() => new Map(ids.map((id) => [id, [] as number[]])));
  for (let index = 0; index < dataset.length; index++) {
    const { imageId, file } = dataset.summary(index);
    byId.get(String(imageId))?.push(index);
    byFile.get(basename(file))?.push(index);
  }
  return ids.flatMap((id) => {
    const found = [byId, byFile].map((each) => each.get(id)!).find(({ length }) => length > 0);
    if (found) return found;
    const reason = `no image has the id or file name ${id}; the first has the id ${stringifyJson(dataset.summary(0).imageId)}`;
    throw new MasklineError('UNKNOWN_IMAGE', reason, { stage: 'preview', kind: 'usage' });
  });
}

/** Runs a loader until it has given `count` images, or has no more. Each is drawn beside its source. */
export async function collectGroups(
  run: PreviewRun,
  { count, indices }: Wanted,
  look: Look,
): Promise<{ groups: Group[]; stats: LoaderStats }> {
  const dataset = indices ? startingWith(run.dataset, indices) : run.dataset;
  const reads: Sample[] = [];
  const get = (index: number): Sample => reads[reads.push(dataset.get(index)) - 1];
  const loader = createLoader({
    ...run,
    dataset: { ...dataset, shared: undefined, get },
    // Batches of one slot, made on demand, so that the reads and the counts are those of what is shown.
    ...{ batchSize: 1, workers: 0, prefetch: 0 },
    collate: { ...PANEL_FORMAT, groupByAspect: false, ...(hasRotatedBoxes(dataset) && { rotatedBoxes: true }) },
    // A budget guards a training run. A sheet shows the images that there are.
    errorBudget: 1,
    // A dataset with few images is shown in several epochs' draws.
    epochs: run.evaluation || indices ? 1 : count,
    ...(indices && { shuffle: false }),
  });
  const askedFor = indices && new Set(indices.map((index) => run.dataset.summary(index).imageId));
  const groups: Group[] = [];
  let slots = 0;
  for await (const batch of loader) {
    const sources = reads.splice(0);
    // A stand-in for a skipped image is not what was asked for.
    if (askedFor?.has(batch.imageIds[0]) ?? true) {
      for (let image = 0; image < batch.imageIds.length && groups.length < count; image++) {
        groups.push(await drawGroup(batch, image, sources, dataset, look));
      }
    }
    if (groups.length >= count || ++slots === indices?.length) break;
  }
  const stats = loader.stats();
  // Only the sheet asked for masks.
  delete stats.warnings.MASK_FROM_BOX;
  return { groups, stats };
}

/** The other images stay, as partners of a mix. */
function startingWith(dataset: OpenDataset, indices: readonly number[]): OpenDataset {
  const chosen = new Set(indices);
  const others = Array.from({ length: dataset.length }, (_, index) => index).filter((index) => !chosen.has(index));
  return subset(dataset, [...indices, ...others]);
}

/** Of what a slot has read, skipped images come first, then its own, and then the partners. */
async function drawGroup(
  batch: BatchData,
  image: number,
  reads: readonly Sample[],
  { categories }: OpenDataset,
  look: Look,
): Promise<Group> {
  const imageId = batch.imageIds[image];
  const own = reads.findIndex(({ source }) => source.imageId === imageId);
  if (own < 0) {
    const reason = `the pipeline gave an image the id ${stringifyJson(imageId)}, so it has no source to show`;
    throw new MasklineError('UNKNOWN_IMAGE', reason, { stage: 'preview', kind: 'usage' });
  }
  const [sample, ...partners] = reads.slice(own);
  const masks = reads.some(({ instances }) => instances.some(({ mask }) => mask));
  const [style, rotated] = [{ ...look, categories, masks }, batch.rotatedBoxes !== undefined];
  const [source, result] = [await sourcePanel(sample, style, rotated), await batchPanel(batch, image, style)];
  const small = { ...style, panelSize: partnerSize(look.panelSize), names: false };
  // A partner that was cropped away, or replaced, may be a file that cannot be read.
  const drawn = await Promise.allSettled(partners.map((each) => sourcePanel(each, small, rotated)));
  return {
    panels: [
      { ...source, caption: `${source.caption}: ${basename(sample.source.file)}` },
      { ...result, caption: `in the batch: ${result.caption}` },
    ],
    partners: drawn.flatMap((each, at) =>
      each.status === 'fulfilled' ? { ...each.value, caption: `+ ${String(partners[at].source.imageId)}` } : [],
    ),
  };
}
