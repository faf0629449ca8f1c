import { type Box, type Id, MasklineError } from '@maskline/core';
import { boxArea, locateError, toNumber } from '@maskline/core/plugin';
import { readCocoAnnotation } from '@maskline/rle-io';
import { show } from '../findings.js';
import { isObject } from '../options.js';
import type { Draft } from '../store/draft.js';

/** White, as red + 256 green + 65,536 blue. */
const MAX_ID = 2 ** 24 - 1;
/** An annotation needs a box to be stored. The sample's is always its mask's extent. */
const ANY_BOX: Box = [0, 0, 1, 1];

/** Adds an image's `segments_info` as its annotations, and gives their ids. */
export function addSegments(draft: Draft, imageId: Id | undefined, segments: readonly unknown[]): number[] {
  const ids = new Set<number>();
  for (const segment of segments) {
    const id = isObject(segment) ? toNumber(segment.id) : NaN;
    if (!isObject(segment) || !Number.isInteger(id) || id < 1 || id > MAX_ID) {
      const reason = `a segment needs an id from 1 to ${MAX_ID}, since 0 is void, but one is ${show(segment)}`;
      throw new MasklineError('BAD_ANNOTATION', reason);
    }
    if (ids.has(id)) throw new MasklineError('BAD_ANNOTATION', 'two segments have this id', { annotationId: id });
    ids.add(id);
    try {
      addSegment(draft, imageId, id, segment);
    } catch (error) {
      throw locateError(error, { annotationId: id });
    }
  }
  return [...ids];
}

function addSegment(draft: Draft, imageId: Id | undefined, id: number, segment: Record<string, unknown>): void {
  const written = readCocoAnnotation(segment).box;
  // Without a box, it would be read as an annotation to drop, which is never a crowd.
  const { categoryId, crowd } = readCocoAnnotation({ ...segment, bbox: ANY_BOX });
  const box = written && boxArea(written) > 0 ? written : undefined;
  if (!box && draft.options.ignoreMasks) {
    throw new MasklineError('BAD_BOX', 'the segment has no bbox with an area, which `ignoreMasks` needs');
  }
  draft.addAnnotation(imageId, categoryId, { id, crowd, box: box ?? ANY_BOX, fields: draft.fields.pick(segment) });
}
