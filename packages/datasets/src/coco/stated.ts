import type { Id } from '@maskline/core';
import { fromCocoKeypoints, toFlag, toNumber } from '@maskline/core/plugin';
import type { CocoInstance } from '@maskline/rle-io';
import type { FlatAnnotation, Measures } from '../store/stated.js';

type Entry = Record<string, unknown>;

/** The box's sides count only where the file has them as such, and the box is not turned. */
export function measuresOf(entry: Entry, { box, unturnedBox }: CocoInstance, boxFormat = 'xywh'): Measures {
  const bbox = box && !unturnedBox && boxFormat !== 'xyxy' ? (entry.bbox as unknown[]) : undefined;
  const area = toNumber(entry.area);
  return { width: toNumber(bbox?.[2]), height: toNumber(bbox?.[3]), area: Number.isFinite(area) ? area : NaN };
}

/** For an annotation with no mask, whose box has no area. Reading has checked no more of it than that box. */
export function flatAnnotation(entry: Entry, { box, categoryId }: CocoInstance, id: Id, imageId?: Id): FlatAnnotation {
  const [left, top, right, bottom] = box!;
  const area = toNumber(entry.area);
  const keypoints = Array.isArray(entry.keypoints) ? fromCocoKeypoints(entry.keypoints.map(toNumber)) : undefined;
  return {
    id,
    imageId,
    categoryId,
    crowd: toFlag(entry.iscrowd) === true,
    bbox: [left, top, right - left, bottom - top],
    area: Number.isFinite(area) ? area : undefined,
    keypoints: keypoints?.every(Number.isFinite) ? keypoints : undefined,
  };
}
