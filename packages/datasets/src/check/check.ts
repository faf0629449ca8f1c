import { type Finding, type Id, isMasklineError } from '@maskline/core';
import { expectOneOf, locateError } from '@maskline/core/plugin';
import { decode, readPicture } from '@maskline/pixels';
import { FindingLog } from '../findings.js';
import { forEachIndex } from '../image-files.js';
import { readDraft } from '../open.js';
import { checkOptions, type DatasetFormat, type DatasetOptions } from '../options.js';
import { buildIndex } from '../store/build.js';
import { attachDataset, type OpenDataset } from '../store/dataset.js';
import type { Draft } from '../store/draft.js';
import { checkInstances } from './instances.js';

export interface CheckOptions extends DatasetOptions {
  /** Decodes every image, which finds files that are cut off but takes far longer. By default only headers are read. */
  readonly decode?: boolean;
}

export interface CheckReport {
  /** Absent if the dataset could not be read at all. */
  readonly format?: DatasetFormat;
  readonly images: number;
  /** All that the source holds, good or bad. */
  readonly annotations: number;
  /** Errors first, then the most frequent. */
  readonly findings: readonly Finding[];
  /** By label: how many instances each class has, and on how many images. */
  readonly classes: readonly { id: Id; name: string; instances: number; images: number }[];
  readonly instancesPerImage: { min: number; median: number; mean: number; max: number };
  readonly emptyImages: number;
}

/** Lists all that is wrong with a dataset. Bad data never makes it throw; wrong options do. */
export async function checkDataset(path: string, options: CheckOptions = {}): Promise<CheckReport> {
  const { decode: decodes = false, ...datasetOptions } = options;
  expectOneOf('checkDataset', 'decode', decodes, [true, false]);
  checkOptions('checkDataset', path, datasetOptions);
  let draft: Draft;
  let dataset: OpenDataset;
  try {
    draft = await readDraft(path, { ...datasetOptions, onError: 'skip' });
    dataset = attachDataset(buildIndex(draft));
  } catch (error) {
    if (!isMasklineError(error) || error.kind !== 'data') throw error;
    const findings = new FindingLog();
    findings.error(error);
    return { images: 0, annotations: 0, findings: findings.list(), ...countInstances([], []) };
  }

  const { findings, images, format, annotationCount: annotations } = draft;
  images.forEach(({ error }, index) => {
    if (error === undefined) checkInstances(dataset.get(index), findings);
  });
  await checkImageFiles(draft, dataset, decodes);
  const labels = images.map((_, index) => dataset.summary(index).labels);
  const counts = countInstances(labels, dataset.categories);
  return { format, images: images.length, annotations, findings: findings.list(), ...counts };
}

async function checkImageFiles(draft: Draft, dataset: OpenDataset, decodes: boolean): Promise<void> {
  const { findings, options } = draft;
  const { exif, whiteLevel } = options;
  // Reads end in any order, but findings are logged in the images' order so that the report is always the same.
  const reports = new Array<(() => void)[] | undefined>(dataset.length);
  await forEachIndex(dataset.length, async (index) => {
    if (draft.images[index].unreadable) return;
    const { file, imageId, width, height } = dataset.summary(index);
    const warn = (code: string, message: string): void => {
      (reports[index] ??= []).push(() => findings.warn(code, message, { file, imageId }));
    };
    try {
      const picture = await readPicture(file, { exif, whiteLevel, size: { width, height }, warn });
      if (decodes) await decode(picture);
    } catch (error) {
      (reports[index] ??= []).push(() => findings.error(locateError(error, { file, imageId })));
    }
  });
  for (const report of reports.flat()) report?.();
}

function countInstances(
  labelsByImage: readonly (readonly number[])[],
  categories: OpenDataset['categories'],
): Pick<CheckReport, 'classes' | 'instancesPerImage' | 'emptyImages'> {
  const classes = categories.map(({ id, name }) => ({ id, name, instances: 0, images: 0 }));
  for (const labels of labelsByImage) {
    for (const label of labels) classes[label].instances++;
    for (const label of new Set(labels)) classes[label].images++;
  }
  const counts = Int32Array.from(labelsByImage, ({ length }) => length).sort();
  const { length } = counts;
  const total = counts.reduce((sum, count) => sum + count, 0);
  const median = (counts[(length - 1) >> 1] + counts[length >> 1]) / 2;
  const spread = { min: counts[0], median, mean: total / length, max: counts[length - 1] };
  return {
    classes,
    instancesPerImage: length > 0 ? spread : { min: 0, median: 0, mean: 0, max: 0 },
    emptyImages: counts.filter((count) => count === 0).length,
  };
}
