import { type Category, type Id, MasklineError } from '@maskline/core';
import { show } from '../findings.js';
import { warnOfTurn } from '../image-files.js';
import { keypointMirrors } from '../keypoint-mirror.js';
import { namesFederated, withoutCounts } from '../lvis.js';
import { joinFieldNames } from '../named-fields.js';
import { RepeatFinder, sharedDoubles, sharedInts } from './columns.js';
import { type DatasetIndex, INDEX_VERSION, type InstanceColumns } from './dataset.js';
import type { Draft, DraftImage } from './draft.js';
import { fingerprintOf, hashedCategories } from './fingerprint.js';
import { addressAfter } from './heap.js';
import { joinAnnotations, type Joined } from './join.js';
import { writeImage } from './records.js';

/** Turns what a reader collected into the shared index. */
export function buildIndex(draft: Draft): DatasetIndex {
  const { options, images, findings, file } = draft;
  if (images.length === 0 && !draft.strayError) throw new MasklineError('NO_IMAGES', 'there are no images', { file });
  rejectRepeatedImages(draft);
  const joined = joinAnnotations(draft);
  if (draft.strayError && options.onError !== 'skip') throw withWayOut(draft.strayError);
  const listsAnnotations = draft.format !== 'images' && draft.format !== 'class-maps';
  if (draft.annotationCount === 0 && listsAnnotations && !images.every(({ error }) => error !== undefined)) {
    findings.warn('NO_ANNOTATIONS', 'no image has any annotation', { file });
  }
  if (draft.onlyCrowds > 0) {
    const message =
      'every mask is marked as a crowd; training ignores crowds, so it would learn nothing from them unless `clearCrowds` is set';
    findings.warn('ONLY_CROWDS', message, { file }, draft.onlyCrowds);
  }
  draft.fields.report(findings, file);
  draft.imageFields.report(findings, file);

  const imageAddresses = sharedDoubles(images.length);
  const errorAddresses = sharedDoubles(images.length);
  images.forEach((image, position) => {
    const { writtenName: name, error } = image;
    imageAddresses[position] = writeImage(draft.records, sized(name === undefined ? image : { ...image, name }));
    errorAddresses[position] = error ?? -1;
  });
  images.forEach((image, position) => {
    if (image.writtenName === undefined) return;
    imageAddresses[position] = addressAfter(draft.records, writeImage(draft.corrections, sized(image)));
  });
  const { keypointCount } = joined;
  const { maps, hashed } = draft.maps?.finish(draft, joined) ?? {};
  const contentWith = (categories: readonly Category[]) => ({
    version: INDEX_VERSION,
    categories,
    exif: options.exif ?? 'auto',
    whiteLevel: options.whiteLevel,
    ignoreMasks: options.ignoreMasks ?? false,
    keypointCount,
    keypointMirrors: keypointMirrors(categories, keypointCount, options.keypointPairs ?? draft.keypointPairs),
  });
  const instances = groupByImage(draft, joined, (annotation) => draft.addressOf(annotation));
  const asWritten =
    draft.correctedAddresses.size > 0 ? groupByImage(draft, joined, (each) => draft.addresses.at(each)) : instances;
  images.forEach(({ id, unconfirmedTurn }, position) => {
    const isLabelled = instances.starts[position + 1] > instances.starts[position];
    if (unconfirmedTurn && isLabelled) warnOfTurn(findings, unconfirmedTurn, { imageId: id });
  });
  const annotations = (): Float64Array =>
    groupByImage(draft, joined, (each) => (draft.addressOf(each) < 0 ? -1 : each)).addresses;
  return {
    ...contentWith(joined.categories),
    ...instances,
    fingerprint: fingerprintOf(
      draft,
      { ...contentWith(hashedCategories(draft, joined).map(withoutCounts)), ...hashed },
      asWritten,
    ),
    maps,
    findings: findings.list(),
    fieldNames: joinFieldNames(options),
    sourceIds: namesFederated(options.imageFields) ? sourceIdsOf(joined) : undefined,
    corners: draft.corners.toIndex(annotations),
    stated: draft.stated.toIndex(annotations, images, joined.labelOf),
    folder: draft.folder,
    records: draft.blocks,
    errorRecords: draft.errorRecords.blocks,
    imageAddresses,
    errorAddresses,
  };
}

function sourceIdsOf({ categories, labelOf }: Joined): Id[][] {
  const ids = categories.map((): Id[] => []);
  for (const [{ id }, label] of labelOf) ids[label].push(id);
  return ids;
}

/** A bad image may have no size, but a summary needs one. */
const sized = (image: DraftImage): DraftImage => (image.width > 0 ? image : { ...image, width: 1, height: 1 });

/** Nothing says which of two images with one id an annotation means, so both are bad. */
function rejectRepeatedImages(draft: Draft): void {
  const finder = new RepeatFinder(draft.images.length);
  for (const { id } of draft.images) finder.add(id);
  const repeated = new Set(finder.list());
  for (const image of draft.images.filter(({ id }) => repeated.has(id))) {
    const reason = `several images have the id ${show(image.id)}, and one is ${show(image.name)}`;
    const error = new MasklineError('REPEATED_IMAGE_ID', reason, { file: draft.file, imageId: image.id });
    draft.rejectImage(image, error);
    draft.strayError ??= error;
  }
}

function withWayOut(error: MasklineError): MasklineError {
  const { code, reason, file, imageId, annotationId, expected, actual } = error;
  const wayOut = "mend the file, or leave such faults out with `onError: 'skip'`";
  return new MasklineError(code, `${reason}; ${wayOut}`, { file, imageId, annotationId, expected, actual });
}

/** A counting sort, which keeps the file's order within each image. An address of -1 is left out. */
function groupByImage(draft: Draft, joined: Joined, addressOf: (annotation: number) => number): InstanceColumns {
  const starts = sharedInts(draft.images.length + 1);
  joined.owners.forEach((owner, annotation) => {
    if (owner >= 0 && addressOf(annotation) >= 0) starts[owner + 1]++;
  });
  for (let image = 1; image < starts.length; image++) starts[image] += starts[image - 1];
  const total = starts[draft.images.length];
  const [addresses, labels, next] = [sharedDoubles(total), sharedInts(total), Int32Array.from(starts)];
  joined.owners.forEach((owner, annotation) => {
    const address = addressOf(annotation);
    if (owner < 0 || address < 0) return;
    const position = next[owner]++;
    addresses[position] = address;
    labels[position] = joined.labels[annotation];
  });
  return { starts, addresses, labels };
}
