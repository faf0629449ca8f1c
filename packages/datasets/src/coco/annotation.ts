import { MasklineError } from '@maskline/core';
import { locateError, toId } from '@maskline/core/plugin';
import { readCocoAnnotation } from '@maskline/rle-io';
import { show } from '../findings.js';
import { isObject, pickFields } from '../options.js';
import type { Draft } from '../store/draft.js';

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
    const warn = (code: string, message: string): void => draft.findings.warn(code, message, { imageId, annotationId });
    // The image may come later in the file, so it is joining that compares its size with an RLE's.
    const { ignoreMasks } = options;
    const { categoryId, crowd, box, shape, keypoints } = readCocoAnnotation(entry, { ignoreMasks, warn });
    const fields = pickFields(entry, options.fields);
    draft.addAnnotation(imageId, categoryId, { id: annotationId, crowd, box, shape, keypoints, fields });
  } catch (error) {
    const located = locateError(error, { file, imageId, annotationId });
    if (located.kind !== 'data') throw located;
    draft.rejectAnnotation(located);
  }
}
