import { MAX_LABELS_SIZE } from '../../text-files.js';

/** Ultralytics leaves out an image with a shorter side. */
export const SHORTEST_SIDE = 10;

/** What YOLO cannot hold, by the code of its warning. */
export const LOSSES = {
  MASKS_NOT_WRITTEN: "a line holds one kind of label, so masks are left out; `task: 'segment'` writes them",
  KEYPOINTS_NOT_WRITTEN: "a line holds one kind of label, so keypoints are left out; `task: 'pose'` writes them",
  CORNERS_NOT_WRITTEN: "a line holds one kind of label, so oriented boxes become upright; `task: 'obb'` writes them",
  BOX_AS_POLYGON: "an instance has no mask, so its box is written as its polygon; `task: 'detect'` writes boxes",
  BOX_NOT_WRITTEN: "a box differs from its polygon's extent by more than a pixel, and will read as that extent",
  CORNERS_MOVED: 'an oriented box reaches too far out of its image for Ultralytics, so its corners are moved inside',
  STUFF_AS_OBJECT: 'YOLO does not mark stuff, so a region will read as one object of its class',
  KEYS_NOT_WRITTEN: "YOLO has no place for the other keys of an image or an annotation; `to: 'coco'` keeps them",
  CATEGORY_KEYS_NOT_WRITTEN: "YOLO has no place for a category's skeleton, supercategory or other keys",
  PAIRS_NOT_WRITTEN:
    'no one list says which keypoints a mirror swaps, so Ultralytics will not flip; give `keypointPairs`',
  IMAGE_TOO_SMALL: `an image has a side of under ${SHORTEST_SIDE} pixels, so Ultralytics will leave it out`,
  LABELS_TOO_LARGE: `an image's polygons take over ${MAX_LABELS_SIZE} MiB, which Maskline will not read; COCO holds them as runs`,
  NO_TRAIN_AND_VAL: 'Ultralytics trains only with both train and val; `splits` makes them',
} as const;

export type Loss = keyof typeof LOSSES;
