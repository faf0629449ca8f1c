import { createHash } from 'node:crypto';
import { MasklineError, stringifyJson } from '@maskline/core';
import { show } from '../findings.js';
import { keypointMirrors } from '../keypoint-mirror.js';
import { RepeatFinder, sharedDoubles, sharedInts } from './columns.js';
import { type DatasetIndex, INDEX_VERSION } from './dataset.js';
import type { Draft } from './draft.js';
import { joinAnnotations, type Joined } from './join.js';
import { writeImage } from './records.js';

/** Turns what a reader collected into the shared index. */
export function buildIndex(draft: Draft): DatasetIndex {
  const { options, images, findings, file } = draft;
  if (images.length === 0 && !draft.strayError) throw new MasklineError('NO_IMAGES', 'there are no images', { file });
  rejectRepeatedImages(draft);
  const joined = joinAnnotations(draft);
  if (draft.strayError && options.onError !== 'skip') throw withWayOut(draft.strayError);
  if (draft.annotationCount === 0 && draft.format !== 'images') {
    findings.warn('NO_ANNOTATIONS', 'no image has any annotation', { file });
  }
  if (draft.onlyCrowds > 0) {
    const message =
      'every mask is marked as a crowd; training ignores crowds, so it would learn nothing from them unless clearCrowds is set';
    findings.warn('ONLY_CROWDS', message, { file }, draft.onlyCrowds);
  }

  const imageAddresses = sharedDoubles(images.length);
  const errorAddresses = sharedDoubles(images.length);
  images.forEach((image, position) => {
    // A bad image may have no size, but a summary needs one.
    const sized = image.width > 0 ? image : { ...image, width: 1, height: 1 };
    imageAddresses[position] = writeImage(draft.records, sized);
    errorAddresses[position] = image.error ?? -1;
  });
  const { categories, keypointCount } = joined;
  const content = {
    version: INDEX_VERSION,
    categories,
    exif: options.exif ?? 'auto',
    whiteLevel: options.whiteLevel,
    ignoreMasks: options.ignoreMasks ?? false,
    keypointCount,
    keypointMirrors: keypointMirrors(categories, keypointCount, options.keypointPairs ?? draft.keypointPairs),
  };
  const instances = groupByImage(draft, joined);

  // Paths and messages stay out, so that moving the files changes nothing. SHA-1 is enough to notice a change, and quick.
  const hash = createHash('sha1').update(stringifyJson(content));
  for (const block of draft.records.contents()) hash.update(block);
  hash.update(instances.starts).update(instances.addresses).update(instances.labels);
  hash.update(Uint8Array.from(errorAddresses, (address) => Number(address >= 0)));
  return {
    ...content,
    ...instances,
    fingerprint: hash.digest('hex').slice(0, 32),
    findings: findings.list(),
    folder: draft.folder,
    records: draft.records.blocks,
    errorRecords: draft.errorRecords.blocks,
    imageAddresses,
    errorAddresses,
  };
}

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
  const wayOut = "mend the file, or leave such faults out with onError: 'skip' (--on-error skip)";
  return new MasklineError(code, `${reason}; ${wayOut}`, { file, imageId, annotationId, expected, actual });
}

/** A counting sort, which keeps the file's order within each image. */
function groupByImage(draft: Draft, joined: Joined): Pick<DatasetIndex, 'starts' | 'addresses' | 'labels'> {
  const starts = sharedInts(draft.images.length + 1);
  for (const owner of joined.owners) if (owner >= 0) starts[owner + 1]++;
  for (let image = 1; image < starts.length; image++) starts[image] += starts[image - 1];
  const total = starts[draft.images.length];
  const [addresses, labels, next] = [sharedDoubles(total), sharedInts(total), Int32Array.from(starts)];
  joined.owners.forEach((owner, annotation) => {
    if (owner < 0) return;
    const position = next[owner]++;
    addresses[position] = draft.addresses.at(annotation);
    labels[position] = joined.labels[annotation];
  });
  return { starts, addresses, labels };
}
