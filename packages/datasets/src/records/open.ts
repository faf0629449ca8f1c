import { dirname } from 'node:path';
import { type BoxFormat, type Category, MasklineError } from '@maskline/core';
import type { SerializedError } from '@maskline/core/engine';
import { expectOneOf, toId } from '@maskline/core/plugin';
import { dataFault } from '../faults.js';
import { show } from '../findings.js';
import { scanJson } from '../json/scan.js';
import { checkOptions, type DatasetOptions } from '../options.js';
import { buildIndex } from '../store/build.js';
import { attachDataset, type OpenDataset } from '../store/dataset.js';
import { Draft } from '../store/draft.js';
import { HeapReader } from '../store/heap.js';
import { badRecord, type Cells, instancesOf, isMissing } from './cells.js';
import { BOX_FORMATS, GeometryReader, isBlank } from './geometry.js';
import { type Entry, RecordImages } from './images.js';
import { foundLabels, type LabelReader, listedLabels } from './labels.js';

const STAGE = 'dataset';
/** What messages call the file, which the user never sees. */
const SOURCE = 'the records';

export interface RecordsOptions extends Omit<
  DatasetOptions,
  'images' | 'format' | 'split' | 'boxFormat' | 'difficult' | 'allowOutsideFiles'
> {
  /** What a box's four numbers are. Default `xyxy`. */
  readonly boxes?: BoxFormat;
  /** In label order. A name's id is its position. Default: those that the labels show. */
  readonly categories?: readonly (string | Category)[];
}

/**
 * Opens the JSON list that Python's `Dataset.from_records` writes. It is no stored format: both sides ship together.
 * The first bad record is an error that gives its index, unless `onError` is `skip`.
 */
export async function openRecords(
  file: string,
  { boxes = 'xyxy', categories, ...options }: RecordsOptions = {},
): Promise<OpenDataset> {
  checkOptions(STAGE, file, options);
  expectOneOf(STAGE, 'boxes', boxes, BOX_FORMATS);
  const draft = new Draft('coco', SOURCE, options);
  draft.folder = dirname(file);
  draft.categoriesInOrder = true;
  const labels = categories === undefined ? foundLabels(draft) : listedLabels(STAGE, draft, categories);
  const scan = (take: (entry: Entry) => void): Promise<void> =>
    scanJson(file, { list: () => (entry) => take(entry as Entry), member: () => undefined });

  // Twice, since relative boxes need their image's size.
  const images = new RecordImages(draft);
  await scan((entry) => images.add(entry));
  await images.finish();
  const geometry = new GeometryReader(boxes, options.ignoreMasks);
  let index = 0;
  await scan(({ record }) => addInstances(draft, record, index++, { labels, geometry }));
  labels.finish();
  geometry.report(draft.findings);

  // Building refuses a repeated id without naming a record, and finds faults of its own.
  expectNoBadRecord(draft);
  const built = buildIndex(draft);
  expectNoBadRecord(draft);
  return attachDataset(built);
}

interface Readers {
  readonly labels: LabelReader;
  readonly geometry: GeometryReader;
}

function addInstances(draft: Draft, record: Cells, index: number, { labels, geometry }: Readers): void {
  const image = draft.images[index];
  if (image.error !== undefined) return;
  const { id: imageId, width, height } = image;
  const file = `record ${index}`;
  let instance = '';
  try {
    instancesOf(record, draft.options.fields).forEach((cells, position) => {
      instance = `in instance ${position}, `;
      if (isBlank(cells)) return;
      const id = isMissing(cells.annotation_ids) ? draft.annotationCount + 1 : toId(cells.annotation_ids);
      if (id === undefined)
        throw badRecord(`an id must be an integer or a string, but is ${show(cells.annotation_ids)}`);
      const warn = (code: string, message: string): void => draft.findings.warn(code, message, { imageId, file });
      const { crowd, box, shape, keypoints } = geometry.read(cells, { width, height }, warn);
      const annotation = { id, crowd, box, shape, keypoints, fields: draft.fields.pick(cells) };
      draft.addAnnotation(imageId, labels.read(cells.labels), annotation, file);
    });
  } catch (error) {
    const { code, reason, expected, actual } = dataFault(error);
    draft.rejectImage(image, new MasklineError(code, instance + reason, { imageId, expected, actual }));
  }
}

function expectNoBadRecord({ images, errorRecords, options, folder }: Draft): void {
  const index = images.findIndex(({ error }) => error !== undefined);
  if (index < 0 || options.onError === 'skip') return;
  const stored = new HeapReader(errorRecords.blocks).seek(images[index].error!).json<SerializedError>();
  const { code, reason, imageId, expected, actual } = stored;
  // A file that only holds a record's bytes means nothing to the reader.
  const file = stored.file === SOURCE || stored.file?.startsWith(folder) ? undefined : stored.file;
  throw new MasklineError(code, `record ${index}: ${reason}`, { file, imageId, expected, actual });
}
