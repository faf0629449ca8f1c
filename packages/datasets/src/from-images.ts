import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { createSample, MasklineError, stringifyJson } from '@maskline/core';
import type { Category, Id, ImageSummary, InstanceInput, Sample, SampleInput } from '@maskline/core';
import { badOption, expectNoOtherOptions } from '@maskline/core/plugin';
import { inspectImage, readPicture } from '@maskline/pixels';
import { dataFault } from './faults.js';
import { FindingLog } from './findings.js';
import { warnOfTurn } from './image-files.js';
import { checkPictureOptions, isObject, type PictureOptions } from './options.js';
import { expectPosition, type OpenDataset } from './store/dataset.js';

const STAGE = 'fromImages';
const MAX_UNNAMED_LABEL = 2 ** 20;

export interface ImageInput {
  /** An encoded image's bytes, or its path. */
  readonly image: Uint8Array | string;
  /** Default: the position, from 0. */
  readonly imageId?: Id;
  /** The name in messages. */
  readonly file?: string;
  readonly instances?: readonly InstanceInput[];
  readonly fields?: Readonly<Record<string, unknown>>;
}

export interface FromImagesOptions extends PictureOptions {
  /** One name or category for each label. By default labels are named by their numbers. */
  readonly categories?: readonly (string | Category)[];
}

type Item = ImageInput | Uint8Array | string;
type Entry = { readonly summary: ImageSummary } & ({ readonly input: SampleInput } | { readonly error: MasklineError });

/** A dataset of your own encoded images. It reads the iterable to its end, and keeps a copy of the bytes. */
export async function fromImages(
  items: Iterable<Item> | AsyncIterable<Item>,
  { categories: given, exif, whiteLevel, ...unknown }: FromImagesOptions = {},
): Promise<OpenDataset> {
  expectNoOtherOptions(STAGE, unknown);
  checkPictureOptions(STAGE, { exif, whiteLevel });
  if (!isList(items))
    throw badOption(STAGE, 'the images', 'an iterable of images', Object.prototype.toString.call(items));
  if (given !== undefined && !Array.isArray(given)) throw badOption(STAGE, 'categories', 'a list', given);
  const named = given?.map((entry: string | Category, id) => (typeof entry === 'string' ? { id, name: entry } : entry));

  const entries: Entry[] = [];
  const findings = new FindingLog();
  const hash = createHash('sha256').update(stringifyJson({ named, exif, whiteLevel }));
  let [labelCount, keypointCount] = [0, 0];
  for await (const item of items) {
    const { image, imageId = entries.length, file: name, instances = [], fields } = toInput(item);
    const file = name ?? (typeof image === 'string' ? image : '<memory>');
    hash.update(typeof image === 'string' ? basename(image) : image).update(stringifyJson([imageId, instances]));
    try {
      // A generator may fill the same buffer again.
      const picture = await readPicture(typeof image === 'string' ? image : new Uint8Array(image), {
        exif,
        whiteLevel,
      });
      const input = { picture, imageId, file, instances: instances.map((each) => withCategory(each, named)), fields };
      const sample = createSample(input);
      if (instances.length > 0 && (exif ?? 'auto') === 'auto') {
        const { orientation } = await inspectImage(picture.file);
        if (orientation !== 1) warnOfTurn(findings, orientation, { file, imageId });
      }
      const labels = instances.map(({ label }) => label);
      labelCount = labels.reduce((count, label) => Math.max(count, label + 1), labelCount);
      keypointCount = Math.max(keypointCount, sample.keypointCount);
      entries.push({ input, summary: { imageId, file, width: picture.width, height: picture.height, labels } });
    } catch (cause) {
      const error = dataFault(cause, { file, imageId });
      findings.error(error);
      entries.push({ error, summary: { imageId, file, width: 1, height: 1, labels: [] } });
    }
  }

  const entryAt = (position: number): Entry => {
    expectPosition(position, entries.length);
    return entries[position];
  };
  return {
    length: entries.length,
    categories: named ?? Array.from({ length: labelCount }, (_, id) => ({ id, name: String(id) })),
    fingerprint: hash.digest('hex').slice(0, 32),
    keypointCount,
    findings: findings.list(),
    summary: (position) => entryAt(position).summary,
    get(position: number): Sample {
      const entry = entryAt(position);
      if ('error' in entry) throw entry.error;
      // A picture keeps its decoded pixels alive, so the stored one is never handed out.
      return createSample({ ...entry.input, picture: { ...entry.input.picture }, keypointCount });
    },
  };
}

/** A path and the bytes of one image are iterable too. */
function isList(items: unknown): boolean {
  if (typeof items !== 'object' || items === null || ArrayBuffer.isView(items)) return false;
  return Symbol.iterator in items || Symbol.asyncIterator in items;
}

function toInput(item: Item): ImageInput {
  const isImage = (value: unknown): value is Uint8Array | string =>
    typeof value === 'string' || value instanceof Uint8Array;
  if (isImage(item)) return { image: item };
  if (!isObject(item) || !isImage(item.image)) {
    throw badOption(
      STAGE,
      'each item',
      'bytes, a path, or { image } with one of those',
      isObject(item) ? Object.keys(item) : item,
    );
  }
  const { image, imageId, file, instances, fields, ...unknown } = item;
  expectNoOtherOptions(STAGE, unknown);
  return { image, imageId, file, instances, fields };
}

function withCategory(instance: InstanceInput, categories?: readonly Category[]): InstanceInput {
  const { label, id } = instance;
  const limit = categories?.length ?? MAX_UNNAMED_LABEL;
  if (label >= limit) {
    const reason = `label ${label} has no category: labels must be below ${limit}`;
    throw new MasklineError('UNKNOWN_CATEGORY', reason, { annotationId: id, expected: limit, actual: label });
  }
  return { ...instance, categoryId: instance.categoryId ?? categories?.[label]?.id };
}
