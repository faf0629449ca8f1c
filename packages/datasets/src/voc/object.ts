import { type Box, MasklineError, type Shape } from '@maskline/core';
import { toFlag, toNumber } from '@maskline/core/plugin';
import { polygonExtent } from '@maskline/masks';
import { readCocoAnnotation } from '@maskline/rle-io';
import { dataFault } from '../faults.js';
import { show } from '../findings.js';
import { toName } from '../names.js';
import { isObject } from '../options.js';

export type Element = Record<string, unknown>;

export const elementOf = (value: unknown): Element => (isObject(value) ? value : {});

export interface VocObject {
  readonly name: string;
  readonly box: Box;
  /** A polygon, or the corners of a turned box. */
  readonly shape?: Polygons;
  /** Of a turned box. */
  readonly corners?: readonly number[];
  /** `<bndbox>` as it stands, where `box` or `shape` says more. */
  readonly writtenBox?: Box;
  readonly difficult: boolean;
  readonly element: Element;
  readonly warnings: readonly { readonly code: 'CORNERS_SWAPPED' | 'UNREAD_POLYGON'; readonly message: string }[];
}

const numbersOf = (element: unknown, keys: readonly string[]): number[] | undefined => {
  const numbers = keys.map((key) => toNumber(elementOf(element)[key]));
  return numbers.every(Number.isFinite) ? numbers : undefined;
};

export function readObject(element: Element, number: number, file: string): VocObject {
  const refuse = (code: string, rule: string, actual: unknown): never => {
    throw new MasklineError(code, `object ${number}: ${rule}, but has ${show(actual ?? 'none')}`, { file });
  };
  const { name, bndbox } = element;
  if (typeof name !== 'string' || name === '') return refuse('BAD_ANNOTATION', 'it needs one <name>', name);
  const difficult = element.difficult === 'Unspecified' ? false : toFlag(element.difficult);
  if (difficult === undefined) return refuse('BAD_ANNOTATION', 'it needs 0 or 1 as <difficult>', element.difficult);

  const warnings: VocObject['warnings'][number][] = [];
  const outline = element.polygon || element.robndbox;
  const shape = outline ? readOutline(outline) : undefined;
  const placed = (box: Box, polygons?: Polygons, writtenBox?: Box): VocObject => {
    const corners = polygons?.[0].length === 8 && !(element.polygon && shape) ? Array.from(polygons[0]) : undefined;
    return { name: toName(name), box, shape: polygons, corners, writtenBox, difficult, element, warnings };
  };
  const sides = numbersOf(bndbox, ['xmin', 'ymin', 'xmax', 'ymax']);
  if (!sides) {
    if (shape && !bndbox) return placed(polygonExtent(shape), shape);
    const rule = 'it needs one <bndbox> with the numbers xmin, ymin, xmax and ymax, or a <polygon> or <robndbox>';
    return refuse('BAD_BOX', rule, bndbox ?? outline);
  }
  if (outline && !shape) {
    warnings.push({ code: 'UNREAD_POLYGON', message: `object ${number}: only its box is used, not ${show(outline)}` });
  }
  const [x1, y1, x2, y2] = sides;
  const swapped = x1 > x2 || y1 > y2;
  if (swapped) {
    warnings.push({
      code: 'CORNERS_SWAPPED',
      message: `object ${number}: the corners ${show(sides)} are put in order`,
    });
  }
  // VOC counts pixels from 1 and includes the last one.
  const writtenBox: Box = [x1 - 1, y1 - 1, x2, y2];
  const box: Box = [Math.min(x1, x2) - 1, Math.min(y1, y2) - 1, Math.max(x1, x2), Math.max(y1, y2)];
  const degrees = shape ? 0 : rotationOf(element);
  const turned = degrees
    ? turn([(box[0] + box[2]) / 2, (box[1] + box[3]) / 2, box[2] - box[0], box[3] - box[1]], degrees)
    : undefined;
  if (turned) return placed(polygonExtent(turned), turned, writtenBox);
  return placed(box, shape, shape || swapped ? writtenBox : undefined);
}

type Polygons = Exclude<Shape, { counts: unknown }>;

/** CVAT gives a box's angle among its attributes. */
function rotationOf({ attributes }: Element): number {
  if (!attributes) return 0;
  const all = [elementOf(attributes).attribute].flat().map(elementOf);
  return toNumber(all.find(({ name }) => name === 'rotation')?.value) || 0;
}

/** A box by its centre and size, turned clockwise. It is COCO's turned box, so the one reader of those does it. */
const turn = (bbox: readonly number[], rotation: number): Polygons | undefined =>
  readCocoAnnotation({ bbox, attributes: { rotation } }, { boxFormat: 'cxcywh' }).shape as Polygons | undefined;

const DIOR_CORNERS = ['left_top', 'right_top', 'right_bottom', 'left_bottom'].flatMap((at) => [`x_${at}`, `y_${at}`]);

/** roLabelImg's centre, size and angle in radians; or points, as x1, y1, x2 and so on, in `<pt>`, or by their corners. */
function readOutline(outline: unknown): Polygons | undefined {
  const [x, y, width, height, angle] = numbersOf(outline, ['cx', 'cy', 'w', 'h', 'angle']) ?? [];
  if (width > 0 && height > 0) {
    const [left, top, right, bottom] = [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
    return (
      turn([x, y, width, height], (angle * 180) / Math.PI) ?? [[left, top, right, top, right, bottom, left, bottom]]
    );
  }
  const parts = [outline].flat().map((part) => {
    const { pt, point = pt, ...rest } = elementOf(part);
    if (point) return [point].flat().flatMap((each) => numbersOf(each, ['x', 'y']) ?? [NaN]);
    const count = Object.keys(rest).filter((key) => /^[xy]\d+$/.test(key)).length;
    const keys = Array.from({ length: count }, (_, i) => `${'xy'[i % 2]}${(i >> 1) + 1}`);
    return numbersOf(rest, count > 0 ? keys : DIOR_CORNERS) ?? [NaN];
  });
  try {
    return readCocoAnnotation({ segmentation: parts }).shape as Polygons | undefined;
  } catch (error) {
    dataFault(error);
    return undefined;
  }
}
