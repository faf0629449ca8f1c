import { MasklineError } from '@maskline/core';
import { CREATE_ML, LABEL_STUDIO, type LabelKind, LABELME, PANOPTIC, RESULTS, VIA, VIDEO } from '../foreign/kinds.js';
import { isObject } from '../options.js';

const describe = ({ name, wayOut }: LabelKind): string => `${name}; ${wayOut}`;

/** JSON files that are mistaken for instances files, by a key that gives them away. */
const BY_TOP_KEY: Record<string, LabelKind> = {
  masklet: VIDEO,
  video_id: VIDEO,
  shapes: LABELME,
  _via_img_metadata: VIA,
};

const BY_ANNOTATION_KEY: Record<string, LabelKind> = { segments_info: PANOPTIC, segmentations: VIDEO };

const BY_ELEMENT_KEY: Record<string, LabelKind> = { image_id: RESULTS, data: LABEL_STUDIO, annotations: CREATE_ML };

export function notInstances(file: string, kind: string): MasklineError {
  return new MasklineError('NOT_INSTANCES', `this is not a COCO instances file, but ${kind}`, { file });
}

export function refuseByTopKey(file: string, key: string): void {
  if (Object.hasOwn(BY_TOP_KEY, key)) throw notInstances(file, describe(BY_TOP_KEY[key]));
}

export function refuseByAnnotation(file: string, first: unknown): void {
  if (!isObject(first) || 'bbox' in first || 'segmentation' in first) return;
  for (const [key, kind] of Object.entries(BY_ANNOTATION_KEY))
    if (key in first) throw notInstances(file, describe(kind));
  if ('caption' in first) throw notInstances(file, 'a COCO captions file; open the instances file beside it');
}

/** For a file that is one list, given its first element. */
export function listFileError(file: string, first: unknown): MasklineError {
  const [, kind] = Object.entries(BY_ELEMENT_KEY).find(([key]) => isObject(first) && key in first) ?? [];
  if (kind) return notInstances(file, describe(kind));
  return notInstances(file, 'a list, such as a results list; it must be an object with images and annotations');
}
