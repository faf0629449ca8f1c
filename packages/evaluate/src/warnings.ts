import { type Finding, type Id, stringifyJson } from '@maskline/core';

const EXAMPLES = 3;

const WARNINGS = {
  IMAGE_SKIPPED: [
    'an image whose annotations are bad is left out, with its predictions',
    'Check the dataset to see what is wrong.',
  ],
  UNKNOWN_SKIPPED: [
    'a prediction for an image or a category that the dataset lacks is left out',
    'If the dataset is not a part of a larger one, the ids are wrong.',
  ],
  TRUTH_ID_ZERO: [
    'an annotation has the id 0; its detection counts as true here, and as false in pycocotools',
    'Number annotations from 1 to get the same figures from both.',
  ],
  TRUTH_WITHOUT_AREA: [
    'an annotation states an area of 0 or less, by which it is sized and its keypoints are judged',
    'Write its true area, or leave the key out to have it measured.',
  ],
  FEDERATED: [
    "the dataset is LVIS, but is scored by COCO's rules, so a detection of a category that nobody checked counts as false",
    'Do not compare these figures with published ones.',
  ],
  RESULT_WITHOUT_MASK: [
    'a result has no mask; its box stands in where it has no segmentation at all, as in pycocotools',
    "For a model that gives only boxes, use `type: 'bbox'`.",
  ],
  NEGATIVE_BOX: [
    "a result's box has a negative width or height, and can match nothing",
    'A bbox is x, y, width, height.',
  ],
  BOXES_LOOK_XYXY: [
    'many boxes reach far past their image, and all would make sense as left, top, right, bottom',
    'A bbox is x, y, width, height.',
  ],
  BOXES_LOOK_RELATIVE: ['no box is larger than a pixel', 'A bbox is in pixels of the source image, not in fractions.'],
  NOT_PREDICTED: [
    'an image has no predicted map, so all its pixels are missed',
    'To score some images, take a subset.',
  ],
  DETECTIONS_CUT: [
    'an image has more objects of one category than detections may count, so recall cannot reach 1',
    'For dense scenes, raise `maxDetections`.',
  ],
} as const;

export type WarningCode = keyof typeof WARNINGS;

export function warningOf(code: WarningCode, count: number, examples: readonly string[] = []): Finding {
  const [message, advice] = WARNINGS[code];
  return { code, severity: 'warning', count, message, advice, examples: [...examples] };
}

export class Warnings {
  private readonly entries = new Map<WarningCode, { count: number; examples: Set<string> }>();

  add(code: WarningCode, imageId?: Id): void {
    let entry = this.entries.get(code);
    if (!entry) this.entries.set(code, (entry = { count: 0, examples: new Set() }));
    entry.count++;
    if (imageId !== undefined && entry.examples.size < EXAMPLES) entry.examples.add(`image ${stringifyJson(imageId)}`);
  }

  list(): Finding[] {
    return [...this.entries].map(([code, { count, examples }]) => warningOf(code, count, [...examples]));
  }
}
