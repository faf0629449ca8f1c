import { type Box, fromCocoKeypoints, locateError, MasklineError, type Shape, type Size } from '@maskline/core';
import { readSegmentation } from '@maskline/rle-io';
import { show } from '../findings.js';
import { isObject, pickFields } from '../options.js';
import type { Draft } from '../store/draft.js';
import { isAbsent, toFlag, toId, toNumber } from '../values.js';

/** Polygons do not depend on their image's size, which may come later in the file. */
const ANY_SIZE = { width: 1, height: 1 };

export function addCocoAnnotation(draft: Draft, entry: unknown): void {
  const { file, options } = draft;
  // One without an id is named by its place in the list, from 1.
  const position = draft.annotationCount + 1;
  if (!isObject(entry)) {
    draft.annotationCount++;
    const reason = `annotation number ${position} must be an object, but is ${show(entry)}`;
    return draft.rejectStray(new MasklineError('BAD_ANNOTATION', reason, { file }));
  }
  const annotationId = toId(entry.id) ?? position;
  const imageId = toId(entry.image_id);
  try {
    const box = readBox(entry.bbox);
    const needsShape = !options.ignoreMasks || !box || box[2] <= box[0] || box[3] <= box[1];
    const warn = (code: string, message: string): void => draft.findings.warn(code, message, { imageId, annotationId });
    const shape = needsShape ? readShape(entry.segmentation, warn) : undefined;
    if (!box && !shape) throw new MasklineError('BAD_BOX', 'the annotation has neither a bbox nor a segmentation');
    const crowd = toFlag(entry.iscrowd);
    if (crowd === undefined) {
      throw new MasklineError('BAD_CROWD', `iscrowd must be 0 or 1, but is ${show(entry.iscrowd)}`);
    }
    const keypoints = readKeypoints(entry.keypoints);
    const fields = pickFields(entry, options.fields);
    draft.addAnnotation(imageId, toId(entry.category_id), { id: annotationId, crowd, box, shape, keypoints, fields });
  } catch (error) {
    const located = locateError(error, { file, imageId, annotationId });
    if (located.kind !== 'data') throw located;
    draft.rejectAnnotation(located);
  }
}

function readBox(bbox: unknown): Box | undefined {
  if (isAbsent(bbox)) return undefined;
  if (Array.isArray(bbox) && bbox.length === 4) {
    const [x, y] = [toNumber(bbox[0]), toNumber(bbox[1])];
    const [right, bottom] = [x + toNumber(bbox[2]), y + toNumber(bbox[3])];
    if (Number.isFinite(right) && Number.isFinite(bottom)) return [x, y, right, bottom];
  }
  const expected = 'four finite numbers: x, y, width, height';
  throw new MasklineError('BAD_BOX', `bbox must be ${expected}, but is ${show(bbox)}`, {
    expected,
    actual: show(bbox),
  });
}

/** An RLE is read at the size that it states. Joining compares that with its image. */
function readShape(segmentation: unknown, warn: (code: string, message: string) => void): Shape | undefined {
  return readSegmentation(segmentation, statedSize(segmentation), warn);
}

function statedSize(segmentation: unknown): Size {
  const rle: unknown = Array.isArray(segmentation) ? segmentation[0] : segmentation;
  if (!isObject(rle) || !rle.counts) return ANY_SIZE;
  const { size } = rle;
  if (Array.isArray(size) && size.length === 2 && size.every(Number.isInteger)) {
    const [height, width] = size as number[];
    return { width, height };
  }
  if (isAbsent(rle.counts)) return ANY_SIZE;
  throw new MasklineError('BAD_RLE', `an RLE's size must be the numbers [height, width], but is ${show(size)}`);
}

function readKeypoints(keypoints: unknown): number[] | undefined {
  if (isAbsent(keypoints)) return undefined;
  if (Array.isArray(keypoints) && keypoints.length % 3 === 0) {
    const numbers = keypoints.map(toNumber);
    // An unlabelled point's place is never used, so it may be NaN or null.
    const points = fromCocoKeypoints(numbers);
    const hasFlags = numbers.every((value, i) => i % 3 !== 2 || value >= 0);
    if (hasFlags && points.every(Number.isFinite)) return points;
  }
  const reason = `keypoints must be finite numbers in threes (x, y, visibility from 0), but are ${show(keypoints)}`;
  throw new MasklineError('BAD_KEYPOINTS', reason);
}
