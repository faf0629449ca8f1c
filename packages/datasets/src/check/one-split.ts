import { readPicture } from '@maskline/pixels';
import { dataFault } from '../faults.js';
import { groupBy } from '../file-names.js';
import { FindingLog, show } from '../findings.js';
import { readAtOnce } from '../many-files.js';
import { readEmbeddedImage } from '../labelme/embedded-image.js';
import type { DatasetOptions } from '../options.js';
import type { FoundDataset } from '../readers/choose-reader.js';
import { readSplit } from '../readers/read-split.js';
import type { Split } from '../readers/reader.js';
import { buildIndex } from '../store/build.js';
import { attachDataset, type OpenDataset } from '../store/dataset.js';
import type { Draft } from '../store/draft.js';
import { decodeAll } from './decode-all.js';
import { checkInstances } from './instances.js';
import type { ImageFile } from './leaks.js';
import { type CheckReport, countInstances, type Labelled } from './report.js';

export interface CheckedSplit extends Labelled {
  readonly report: CheckReport;
  /** The images whose files may be read. */
  readonly files: readonly ImageFile[];
}

/** For what could not be opened. Only a fault of the data becomes a finding. */
export function unopened(error: unknown): CheckedSplit {
  const findings = new FindingLog();
  findings.error(dataFault(error));
  const report = { images: 0, annotations: 0, findings: findings.list(), ...countInstances([]) };
  return { report, files: [], categories: [], labelsByImage: [] };
}

export async function checkSplit(
  found: FoundDataset,
  split: Split,
  options: DatasetOptions,
  decodes: boolean,
): Promise<CheckedSplit> {
  let draft: Draft;
  let dataset: OpenDataset;
  try {
    draft = await readSplit(found, split, options);
    dataset = attachDataset(buildIndex(draft));
  } catch (error) {
    return unopened(error);
  }
  const { findings, images, format } = draft;
  let rotatedBoxes = 0;
  images.forEach(({ id: imageId, error }, index) => {
    try {
      if (error !== undefined) return;
      const sample = dataset.get(index);
      checkInstances(sample, findings);
      rotatedBoxes += sample.instances.filter(({ corners }) => corners).length;
    } catch (fault) {
      // A map's faults show only when it is decoded.
      findings.error(dataFault(fault, { imageId }));
    }
  });
  await checkImageFiles(draft, dataset, decodes);
  const summaries = images.map((_, index) => dataset.summary(index));
  const files = summaries
    .map((summary, index): ImageFile => (images[index].embedded ? { ...summary, embedded: true } : summary))
    .filter((_, index) => !images[index].unreadable);
  for (const [first, ...rest] of groupBy(files, ({ file }) => file).values()) {
    for (const { imageId, file } of rest) {
      findings.warn('REPEATED_IMAGE_FILE', `the file is image ${show(first.imageId)} too`, { imageId, file });
    }
  }
  const labelled = { categories: dataset.categories, labelsByImage: summaries.map(({ labels }) => labels) };
  const annotations =
    format === 'class-maps'
      ? labelled.labelsByImage.reduce((sum, { length }) => sum + length, 0)
      : draft.annotationCount;
  const report = {
    format,
    images: images.length,
    annotations,
    ...(rotatedBoxes > 0 && { rotatedBoxes }),
    findings: findings.list(),
    ...countInstances([labelled]),
  };
  return { report, files, ...labelled };
}

async function checkImageFiles(draft: Draft, dataset: OpenDataset, decodes: boolean): Promise<void> {
  const { findings, options } = draft;
  const { whiteLevel } = options;
  // Reads end in any order, but findings are logged in the images' order so that the report is always the same.
  const reports = new Array<(() => void)[] | undefined>(dataset.length);
  await readAtOnce(options, 'images', draft.images, async ({ unreadable, unconfirmedTurn, embedded }, index) => {
    if (unreadable) return;
    const { file, imageId, width, height } = dataset.summary(index);
    const warn = (code: string, message: string): void => {
      (reports[index] ??= []).push(() => findings.warn(code, message, { file, imageId }));
    };
    try {
      // Opening has reported such a turn already.
      const exif = unconfirmedTurn ? 'apply' : options.exif;
      const picture = await readPicture(embedded ? readEmbeddedImage(file) : file, {
        exif,
        whiteLevel,
        size: { width, height },
        warn,
      });
      if (decodes) await decodeAll(picture);
    } catch (error) {
      const fault = dataFault(error, { file, imageId });
      (reports[index] ??= []).push(() => findings.error(fault));
    }
  });
  for (const report of reports.flat()) report?.();
}
