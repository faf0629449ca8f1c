import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { createSample, MasklineError, stringifyJson } from '@maskline/core';
import type { Category, Id, ImageSummary, InstanceInput, Sample, SampleInput } from '@maskline/core';
import { badOption, expectNoOtherOptions } from '@maskline/core/plugin';
import { inspectImage, readPicture } from '@maskline/pixels';
import { dataFault } from './faults.js';
import { FindingLog } from './findings.js';
import { warnOfTurn } from './image-files.js';
import { federatedReader, namesFederated, withoutCounts } from './lvis.js';
import { FieldPicker, joinFieldNames } from './named-fields.js';
import { checkByRules, checkPictureOptions, isObject, type PictureOptions } from './options.js';
import { expectPosition, type OpenDataset } from './store/dataset.js';

const STAGE = 'fromImages';
export const MAX_UNNAMED_LABEL = 2 ** 20;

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
  /** Keys of the instances' `fields` to carry in `batch.fields`. Default: none. */
  readonly fields?: readonly string[];
  /** Keys of the items' `fields` to carry in `batch.imageFields`. Default: none. */
  readonly imageFields?: readonly string[];
}

type Item = ImageInput | Uint8Array | string;
type Entry = { readonly summary: ImageSummary } & ({ readonly input: SampleInput } | { readonly error: MasklineError });

/** A dataset of your own encoded images. It reads the iterable to its end, and keeps a copy of the bytes. */
export async function fromImages(
  items: Iterable<Item> | AsyncIterable<Item>,
  { categories: given, exif, whiteLevel, fields: keys, imageFields, ...unknown }: FromImagesOptions = {},
): Promise<OpenDataset> {
  expectNoOtherOptions(STAGE, unknown);
  checkPictureOptions(STAGE, { exif, whiteLevel });
  checkByRules(STAGE, { fields: keys, imageFields });
  if (!isList(items))
    throw badOption(STAGE, 'the images', 'an iterable of images', Object.prototype.toString.call(items));
  if (given !== undefined && !Array.isArray(given)) throw badOption(STAGE, 'categories', 'a list', given);
  const named = given?.map((entry: string | Category, id) => (typeof entry === 'string' ? { id, name: entry } : entry));

  const entries: Entry[] = [];
  const findings = new FindingLog();
  const fieldNames = joinFieldNames({ fields: keys, imageFields });
  const [ofInstances, ofImages] = [new FieldPicker('fields', keys), new FieldPicker('imageFields', imageFields)];
  const hash = createHash('sha256');
  hash.update(stringifyJson({ named: named?.map(withoutCounts), exif, whiteLevel, fieldNames }));
  let [labelCount, keypointCount] = [0, 0];
  for await (const item of items) {
    const { image, imageId = entries.length, file: name, instances = [], fields } = toInput(item);
    const file = name ?? (typeof image === 'string' ? image : '<memory>');
    hash.update(typeof image === 'string' ? basename(image) : image).update(stringifyJson([imageId, instances]));
    const picked = ofImages.pick(fields ?? {});
    if (picked) hash.update(stringifyJson(picked));
    try {
      // A generator may fill the same buffer again.
      const picture = await readPicture(typeof image === 'string' ? image : new Uint8Array(image), {
        exif,
        whiteLevel,
      });
      const input = { picture, imageId, file, instances: instances.map((each) => withCategory(each, named)), fields };
      const sample = createSample(input);
      for (const instance of instances) ofInstances.notice(instance.fields ?? {});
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

  ofInstances.report(findings);
  ofImages.report(findings);
  const categories = named ?? Array.from({ length: labelCount }, (_, id) => ({ id, name: String(id) }));
  const sourceIds = namesFederated(imageFields) ? categories.map(({ id }) => [id]) : undefined;
  const readFederated = sourceIds && federatedReader(categories, sourceIds);

  const entryAt = (position: number): Entry => {
    expectPosition(position, entries.length);
    return entries[position];
  };
  return {
    length: entries.length,
    categories,
    fingerprint: hash.digest('hex').slice(0, 32),
    keypointCount,
    fieldNames,
    findings: findings.list(),
    summary: (position) => entryAt(position).summary,
    get(position: number): Sample {
      const entry = entryAt(position);
      if ('error' in entry) throw entry.error;
      const { input } = entry;
      const federated = readFederated?.(input.fields);
      // A picture keeps its decoded pixels alive, so the stored one is never handed out.
      return createSample({ ...input, picture: { ...input.picture }, keypointCount, fieldNames, federated });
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
