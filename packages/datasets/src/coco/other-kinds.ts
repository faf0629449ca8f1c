import { MasklineError } from '@maskline/core';
import { isObject } from '../options.js';

const VIDEO = 'a video dataset, with masks that span frames; export its frames as images with COCO instances';

/** JSON files that are mistaken for instances files, by a key that gives them away. */
const BY_TOP_KEY: Record<string, string> = {
  masklet: VIDEO,
  video_id: VIDEO,
  shapes: 'a LabelMe file; convert its folder to COCO with labelme2coco',
  _via_img_metadata: 'a VGG Image Annotator project; export it as COCO',
};

const BY_ANNOTATION_KEY: Record<string, string> = {
  segments_info: "a COCO panoptic file, whose masks are in PNGs; convert it with panopticapi's panoptic2detection",
  segmentations: VIDEO,
};

export function notInstances(file: string, kind: string): MasklineError {
  return new MasklineError('NOT_INSTANCES', `this is not a COCO instances file, but ${kind}`, { file });
}

export function refuseByTopKey(file: string, key: string): void {
  if (Object.hasOwn(BY_TOP_KEY, key)) throw notInstances(file, BY_TOP_KEY[key]);
}

export function refuseByAnnotation(file: string, first: unknown): void {
  if (!isObject(first) || 'bbox' in first || 'segmentation' in first) return;
  for (const [key, kind] of Object.entries(BY_ANNOTATION_KEY)) if (key in first) throw notInstances(file, kind);
  if ('caption' in first) throw notInstances(file, 'a COCO captions file; open the instances file beside it');
}

/** For a file that is one list, given its first element. */
export function listFileError(file: string, first: unknown): MasklineError {
  if (isObject(first) && 'image_id' in first) {
    return notInstances(file, "a COCO results list: a model's predictions, with no images; open the ground truth");
  }
  if (isObject(first) && 'data' in first) return notInstances(file, "Label Studio's own JSON; export it as COCO");
  return notInstances(file, 'a list, such as a results list; it must be an object with images and annotations');
}
