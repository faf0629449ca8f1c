import { type Category, type ErrorPlace, MasklineError, type Size } from '@maskline/core';
import { locateError } from '@maskline/core/plugin';
import { readSegmentation } from '@maskline/rle-io';
import { assignLabels, type Labelling, sortById } from '../categories.js';
import { show } from '../findings.js';
import { RepeatFinder } from './columns.js';
import type { Draft, DraftImage } from './draft.js';
import { HeapReader } from './heap.js';
import { type AnnotationHead, readAnnotationHead } from './records.js';

export interface Joined extends Labelling {
  readonly keypointCount: number;
  /** By annotation: the position of its image, or -1 if it is left out, and its label. */
  readonly owners: Int32Array;
  readonly labels: Int32Array;
}

/** Gives each annotation its image and its label, and reports those that do not fit them. */
export function joinAnnotations(draft: Draft): Joined {
  const { findings, file, addresses } = draft;
  const fallback = draft.singleImage ? 0 : -1;
  const images = draft.imageReferences.resolve(draft.images, fallback);
  const sources = draft.categoryReferences.resolve(draft.categories, draft.categories.length === 1 ? fallback : -1);
  const named = Array.from(sources.positions, (position) => draft.categories[position]);
  // Any class may be in maps that have not been read.
  const used = new Set(draft.format === 'class-maps' ? draft.categories : named);
  const ordered = draft.categoriesInOrder ? draft.categories : sortById(draft.categories);
  const { categories, labelOf } = assignLabels(ordered, used, draft.options, findings);
  passErrorsToImages(draft, images.positions);

  const owners = new Int32Array(addresses.length).fill(-1);
  const labels = new Int32Array(addresses.length);
  const records = new HeapReader(draft.blocks);
  const repeats = new RepeatFinder(addresses.length);
  let keypointCount = categories.reduce((most, { keypoints = [] }) => Math.max(most, keypoints.length), 0);
  let hasKeypoints = false;

  for (let i = 0; i < addresses.length; i++) {
    const head = readAnnotationHead(records.seek(draft.addressOf(i)));
    const [imageSlot, categorySlot] = [draft.imageSlots.at(i), draft.categorySlots.at(i)];
    const [imageId, categoryId] = [draft.imageReferences.ids[imageSlot], draft.categoryReferences.ids[categorySlot]];
    const [owner, source] = [images.positions[imageSlot], sources.positions[categorySlot]];
    const place = { imageId, annotationId: head.id };
    // A segment's id tells it from the others of its image alone.
    if (draft.format !== 'panoptic') repeats.add(head.id);
    if (owner < 0) {
      const reason = `image_id is ${show(imageId)}, and no image has that id`;
      draft.rejectStray(new MasklineError('UNKNOWN_IMAGE', reason, { ...place, file, actual: imageId }));
      continue;
    }
    const image = draft.images[owner];
    if (source < 0) {
      const reason = `category_id is ${show(categoryId)}, and no category has that id`;
      draft.rejectImage(image, new MasklineError('UNKNOWN_CATEGORY', reason, { ...place, file, actual: categoryId }));
      continue;
    }
    const category = draft.categories[source];
    if (images.loose[imageSlot]) {
      findings.warn('ID_TYPE_MISMATCH', `image_id ${show(imageId)} is taken as image ${show(image.id)}`, place);
    }
    if (sources.loose[categorySlot]) {
      findings.warn('ID_TYPE_MISMATCH', `category_id ${show(categoryId)} is taken as ${show(category.id)}`, place);
    }
    const label = labelOf.get(category);
    if (label === undefined) continue;
    const misfit = findMisfit(head, image, category, place);
    if (misfit) {
      draft.rejectImage(image, locateError(misfit, { file }));
      continue;
    }
    owners[i] = owner;
    labels[i] = label;
    keypointCount = Math.max(keypointCount, head.keypointCount);
    hasKeypoints ||= head.keypointCount > 0;
  }
  for (const annotationId of repeats.list()) {
    findings.warn('REPEATED_ANNOTATION_ID', `several annotations have the id ${show(annotationId)}`, { annotationId });
  }
  // Keypoint names count only in a file that has keypoints, or nothing at all.
  if (!hasKeypoints && addresses.length > 0) keypointCount = 0;
  return { categories, labelOf, owners, labels, keypointCount };
}

function passErrorsToImages(draft: Draft, positions: Int32Array): void {
  for (const [slot, address] of draft.slotErrors) {
    if (positions[slot] >= 0) draft.images[positions[slot]].error ??= address;
    else {
      const imageId = draft.imageReferences.ids[slot];
      const reason = `an annotation that cannot be read names no known image: its image_id is ${show(imageId)}`;
      draft.rejectStray(new MasklineError('UNKNOWN_IMAGE', reason, { file: draft.file, imageId }));
    }
  }
}

function findMisfit(head: AnnotationHead, image: DraftImage, category: Category, place: ErrorPlace): unknown {
  const { keypointCount: actual, runsSize } = head;
  const expected = category.keypoints?.length ?? 0;
  if (actual > 0 && expected > 0 && actual !== expected) {
    const reason = `there are ${actual} keypoints, but category ${show(category.name)} names ${expected}`;
    return new MasklineError('BAD_KEYPOINTS', reason, { ...place, expected, actual });
  }
  if (!runsSize || image.width === 0 || sameSize(runsSize, image)) return undefined;
  try {
    // The mask was read before its image was known. Reading its size again words the fault as rle-io always does.
    readSegmentation({ size: [runsSize.height, runsSize.width], counts: [runsSize.height * runsSize.width] }, image);
    return undefined;
  } catch (error) {
    return locateError(error, place);
  }
}

const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;
