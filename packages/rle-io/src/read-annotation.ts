import { type Box, type Id, MasklineError, type Shape, type Size } from '@maskline/core';
import { fromCocoKeypoints, toFlag, toId, toNumber } from '@maskline/core/plugin';
import { readSegmentation } from './read-segmentation.js';
import { isAbsent, isList, isObject, show, showItems, type Warn } from './values.js';

/** What one annotation says, in continuous coordinates. It has a box, a shape, or both. */
export interface CocoInstance {
  readonly id?: Id;
  readonly categoryId?: Id;
  readonly crowd: boolean;
  /** As written, so it may have no area or reach past the image. */
  readonly box?: Box;
  readonly shape?: Shape;
  readonly keypoints?: number[];
}

export interface ReadCocoAnnotationOptions {
  /** The image's. Without it an RLE is read at the size that it states, which the caller must then check. */
  readonly size?: Size;
  /** Reads the segmentation only where it must stand in for the box. Default false. */
  readonly ignoreMasks?: boolean;
  /** Told of each repair, with a stable code. */
  readonly warn?: Warn;
}

/** Reads one entry of a COCO file's `annotations`. What has no one clear meaning throws a MasklineError. */
export function readCocoAnnotation(annotation: unknown, options: ReadCocoAnnotationOptions = {}): CocoInstance {
  if (!isObject(annotation)) {
    throw new MasklineError('BAD_ANNOTATION', `an annotation must be an object, but is ${show(annotation)}`);
  }
  const { segmentation, iscrowd } = annotation;
  const box = readBox(annotation.bbox);
  const shape =
    options.ignoreMasks && box && hasArea(box)
      ? undefined
      : readSegmentation(segmentation, options.size ?? statedSize(segmentation), options.warn);
  // Dropping it would leave an object in the picture with no label, or a whole file whose boxes are under another key.
  if (!box && !shape) throw new MasklineError('BAD_BOX', 'the annotation has neither a bbox nor a segmentation');
  const crowd = toFlag(iscrowd);
  if (crowd === undefined) {
    throw new MasklineError('BAD_CROWD', `iscrowd must be 0 or 1, but is ${show(iscrowd)}`, { actual: iscrowd });
  }
  const keypoints = readKeypoints(annotation.keypoints);
  return { id: toId(annotation.id), categoryId: toId(annotation.category_id), crowd, box, shape, keypoints };
}

export const hasArea = (box: Box): boolean => box[2] > box[0] && box[3] > box[1];

function readBox(bbox: unknown): Box | undefined {
  if (isAbsent(bbox)) return undefined;
  if (isList(bbox) && bbox.length === 4) {
    const [x, y] = [toNumber(bbox[0]), toNumber(bbox[1])];
    const [right, bottom] = [x + toNumber(bbox[2]), y + toNumber(bbox[3])];
    if (Number.isFinite(right) && Number.isFinite(bottom)) return [x, y, right, bottom];
  }
  const [expected, actual] = ['four finite numbers: x, y, width, height', showItems(bbox)];
  throw new MasklineError('BAD_BOX', `bbox must be ${expected}, but is ${actual}`, { expected, actual });
}

/** Polygons do not depend on their image's size. */
const ANY_SIZE = { width: 1, height: 1 };

function statedSize(segmentation: unknown): Size {
  const rle = isList(segmentation) ? segmentation[0] : segmentation;
  if (!isObject(rle) || !rle.counts || isAbsent(rle.counts)) return ANY_SIZE;
  const { size } = rle;
  if (isList(size) && size.length === 2 && Number.isInteger(size[0]) && Number.isInteger(size[1])) {
    return { width: size[1] as number, height: size[0] as number };
  }
  throw new MasklineError('BAD_RLE', `an RLE's size must be the numbers [height, width], but is ${showItems(size)}`);
}

function readKeypoints(keypoints: unknown): number[] | undefined {
  if (isAbsent(keypoints) || keypoints === '') return undefined;
  const refuse = (fault: string): never => {
    const reason = `keypoints must be finite numbers in threes (x, y, visibility), but ${fault}`;
    throw new MasklineError('BAD_KEYPOINTS', reason, { actual: keypoints });
  };
  if (!isList(keypoints) || keypoints.length % 3 !== 0) return refuse(`are ${show(keypoints)}`);
  const numbers: number[] = [];
  for (let i = 0; i < keypoints.length; i += 3) {
    const [x, y, flag] = [toNumber(keypoints[i]), toNumber(keypoints[i + 1]), toNumber(keypoints[i + 2])];
    // An unlabelled point's place is never used, so it may be NaN or null.
    if (!Number.isFinite(flag) || (flag > 0 && !(Number.isFinite(x) && Number.isFinite(y)))) {
      refuse(`point ${i / 3 + 1} is ${showItems([keypoints[i], keypoints[i + 1], keypoints[i + 2]])}`);
    }
    numbers.push(x, y, flag);
  }
  return fromCocoKeypoints(numbers);
}
