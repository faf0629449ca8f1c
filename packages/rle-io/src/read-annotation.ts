import { type Box, type Id, MasklineError, type Shape, type Size } from '@maskline/core';
import { fromCocoKeypoints, toFlag, toId, toNumber } from '@maskline/core/plugin';
import { polygonExtent } from '@maskline/masks';
import { readSegmentation } from './read-segmentation.js';
import { isAbsent, isList, isObject, show, showItems, unquoted, type Warn } from './values.js';

/** What one annotation says, in continuous coordinates. With no shape and no box with an area, it is to be dropped. */
export interface CocoInstance {
  readonly id?: Id;
  readonly categoryId?: Id;
  readonly crowd: boolean;
  /** As written, so it may have no area or reach past the image. */
  readonly box?: Box;
  readonly shape?: Shape;
  readonly keypoints?: number[];
  /** Only where the annotation states a rotation: its box before the turn. */
  readonly unturnedBox?: Box;
  /** With `unturnedBox`: its four corners after the turn, as x, y pairs. */
  readonly corners?: readonly number[];
}

type BoxFormat = 'xywh' | 'xyxy' | 'cxcywh';

export interface ReadCocoAnnotationOptions {
  /** The image's. Without it an RLE is read at the size that it states, which the caller must then check. */
  readonly size?: Size;
  /** Reads the segmentation only where it must stand in for the box. Default false. */
  readonly ignoreMasks?: boolean;
  /** What the four numbers of `bbox` are. Default `xywh`, as COCO has it. */
  readonly boxFormat?: BoxFormat;
  /** Told of each repair, with a stable code. */
  readonly warn?: Warn;
}

/** Reads one entry of a COCO file's `annotations`. What has no one clear meaning throws a MasklineError. */
export function readCocoAnnotation(annotation: unknown, options: ReadCocoAnnotationOptions = {}): CocoInstance {
  if (!isObject(annotation)) {
    throw new MasklineError('BAD_ANNOTATION', `an annotation must be an object, but is ${show(annotation)}`);
  }
  const { segmentation, iscrowd } = annotation;
  const [id, categoryId] = [toId(annotation.id), toId(annotation.category_id)];
  const box = readBox(annotation.bbox, options.boxFormat ?? 'xywh');
  const sound = box !== undefined && hasArea(box);
  const shape =
    options.ignoreMasks && sound
      ? undefined
      : readSegmentation(segmentation, options.size ?? statedSize(segmentation), options.warn);
  if (!sound && !shape) return { id, categoryId, crowd: false, box };
  const crowd = toFlag(iscrowd);
  if (crowd === undefined) {
    throw new MasklineError('BAD_CROWD', `iscrowd must be 0 or 1, but is ${show(iscrowd)}`, { actual: iscrowd });
  }
  const keypoints = readKeypoints(annotation.keypoints);
  // A mask is drawn turned already, and its box is its extent.
  const degrees = sound && isAbsent(segmentation) ? rotationOf(annotation.attributes, options.warn) : 0;
  if (!box || degrees === 0) return { id, categoryId, crowd, box, shape, keypoints };
  const corners = turnedCorners(box, degrees);
  const outline = options.ignoreMasks ? undefined : [corners];
  return { id, categoryId, crowd, box: polygonExtent([corners]), shape: outline, corners, keypoints, unturnedBox: box };
}

export const hasArea = (box: Box): boolean => box[2] > box[0] && box[3] > box[1];

const BOX_FIELDS: Record<BoxFormat, string> = {
  xywh: 'x, y, width, height',
  xyxy: 'left, top, right, bottom',
  cxcywh: 'centre x, centre y, width, height',
};

function readBox(bbox: unknown, format: BoxFormat): Box | undefined {
  if (isAbsent(bbox)) return undefined;
  if (isList(bbox) && bbox.length === 4) {
    const [x, y, third, fourth] = [toNumber(bbox[0]), toNumber(bbox[1]), toNumber(bbox[2]), toNumber(bbox[3])];
    if (Number.isFinite(x + third) && Number.isFinite(y + fourth)) {
      if (format === 'xywh') return [x, y, x + third, y + fourth];
      return format === 'xyxy' ? [x, y, third, fourth] : [x - third / 2, y - fourth / 2, x + third / 2, y + fourth / 2];
    }
  }
  const [expected, actual] = [`four finite numbers: ${BOX_FIELDS[format]}`, showItems(bbox)];
  throw new MasklineError('BAD_BOX', `bbox must be ${expected}, but is ${actual}`, { expected, actual });
}

/** CVAT writes a turned box as it was before the turn, with the angle among its attributes, beside `occluded`. */
function rotationOf(attributes: unknown, warn?: Warn): number {
  if (!isObject(attributes)) return 0;
  const degrees = toNumber(attributes.rotation) % 360 || 0;
  if (degrees !== 0 && !('occluded' in attributes)) {
    warn?.('BOX_TURNED', `the attribute rotation is taken as CVAT's, so the box is turned by ${degrees} degrees`);
  }
  return degrees;
}

/** Clockwise about the centre. Rounded to a millionth of a pixel, so that a quarter turn is exact. */
function turnedCorners([left, top, right, bottom]: Box, degrees: number): number[] {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const corners = [
    [left - x, top - y],
    [right - x, top - y],
    [right - x, bottom - y],
    [left - x, bottom - y],
  ];
  return corners
    .flatMap(([dx, dy]) => [x + dx * cos - dy * sin, y + dx * sin + dy * cos])
    .map((value) => Math.round(value * 1e6) / 1e6);
}

/** Polygons do not depend on their image's size. */
const ANY_SIZE = { width: 1, height: 1 };

function statedSize(segmentation: unknown): Size {
  const rle = isList(segmentation) ? segmentation[0] : segmentation;
  if (!isObject(rle) || !rle.counts || isAbsent(rle.counts)) return ANY_SIZE;
  const size = unquoted(rle.size);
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
