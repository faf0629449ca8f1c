import { type Category, MasklineError, type Size } from '@maskline/core';
import { MAX_PIXELS, toFlag } from '@maskline/core/plugin';
import { createRuns, warpRuns } from '@maskline/masks';
import { readCocoAnnotation } from '@maskline/rle-io';
import { ellipse, expectSize, type Figure, painted, polygon, readNumbers } from '../drawn/figures.js';
import { rectangle, turnedRectangle, type Warn } from '../drawn/figures.js';
import { show, showSome } from '../findings.js';
import { toName } from '../names.js';
import { childrenOf, type XmlElement } from './elements.js';

type ReadFigure = (shape: XmlElement, image: Size, warn: Warn) => Figure | undefined;

/** The elements that have an area. */
export const FIGURES = new Map<string, ReadFigure>([
  ['box', readBox],
  ['polygon', (shape, _, warn) => polygon(pointsOf(shape, 'BAD_POLYGON'), warn)],
  ['ellipse', readEllipse],
  ['mask', readMask],
]);

function numbersOf({ name, attributes }: XmlElement, keys: readonly string[], code: string): number[] {
  const values = keys.map((key) => attributes[key] ?? (key === 'rotation' ? 0 : undefined));
  return readNumbers(values, code, `<${name}>'s ${keys.join(', ')}`);
}

/** From `x,y;x,y`. */
function pointsOf({ name, attributes: { points = '' } }: XmlElement, code: string): number[] {
  const pairs = points.split(';').flatMap((pair) => (pair.trim() === '' ? [] : [pair.split(',')]));
  if (pairs.length > 0 && pairs.every(({ length }) => length === 2)) {
    return readNumbers(pairs.flat(), code, `<${name}>'s coordinates`);
  }
  throw new MasklineError(code, `<${name}> needs points as in "1,2;3,4", but has ${show(points)}`);
}

function readBox(shape: XmlElement, _: Size, warn: Warn): Figure {
  const [rotation, ...sides] = numbersOf(shape, ['rotation', 'xtl', 'ytl', 'xbr', 'ybr'], 'BAD_BOX');
  if (sides[0] > sides[2] || sides[1] > sides[3])
    warn('CORNERS_SWAPPED', `the corners ${show(sides)} are put in order`);
  const upright = rectangle(sides);
  // CVAT's COCO export has the same turned boxes, so the one reader of those does it.
  const { corners } = readCocoAnnotation({ bbox: upright.box, attributes: { rotation } }, { boxFormat: 'xyxy' });
  return corners ? turnedRectangle(corners) : upright;
}

function readEllipse(shape: XmlElement): Figure {
  const [x, y, radiusX, radiusY, degrees] = numbersOf(shape, ['cx', 'cy', 'rx', 'ry', 'rotation'], 'BAD_POLYGON');
  return ellipse([x, y], radiusX, radiusY, degrees);
}

/** The runs go by rows, inside the mask's own box. Read as columns they are its transpose, so no bitmap is needed. */
function readMask(shape: XmlElement, image: Size, warn: Warn): Figure {
  const box = numbersOf(shape, ['left', 'top', 'width', 'height'], 'BAD_RLE');
  const [left, top, ...stated] = box;
  if (!box.every(Number.isInteger) || Math.min(...stated) < 0 || stated[0] * stated[1] > MAX_PIXELS) {
    const rule = `whole numbers, for a box of up to ${MAX_PIXELS} pixels`;
    throw new MasklineError('BAD_RLE', `a mask's left, top, width and height must be ${rule}, but are ${show(box)}`);
  }
  const counts = readNumbers((shape.attributes.rle ?? '').split(','), 'BAD_RLE', "a mask's runs");
  const actual = counts.reduce((sum, count) => sum + count, 0);
  // A side that is written as its last pixel less its first is one short, and such a width would shear the mask.
  const isOneShort = actual === (stated[0] + 1) * (stated[1] + 1);
  const [width, height] = isOneShort ? stated.map((side) => side + 1) : stated;
  const expected = width * height;
  if (expected === 0 || actual > expected || !counts.every((count) => Number.isInteger(count) && count >= 0)) {
    const rule = `whole numbers that fill its ${width}x${height} box of ${expected} pixels`;
    const reason = `a mask's runs must be ${rule}, but ${show(counts)} sum to ${actual}`;
    throw new MasklineError('BAD_RLE', reason, { expected, actual });
  }
  if (isOneShort)
    warn('MASK_BOX_GROWN', `the runs fill ${width}x${height} pixels, and not ${stated.join('x')} as stated`);
  if (actual < expected) {
    warn('SHORT_RUNS', `the runs cover ${actual} of ${expected} pixels; the rest is taken as background`);
  }
  const transposed = createRuns(counts, { width: height, height: width });
  return painted(warpRuns(transposed, [0, 1, left, 1, 0, top], expectSize(image)));
}

/** x, y and COCO's flag for each point that the label names: 0 if it is outside or absent, and 1 if it is occluded. */
export function readSkeleton(skeleton: XmlElement, { name, keypoints: names = [] }: Category): number[] {
  const keypoints = new Array<number>(3 * names.length).fill(0);
  for (const point of childrenOf(skeleton, 'points')) {
    const { label = '', outside, occluded } = point.attributes;
    const index = names.indexOf(toName(label));
    if (index < 0) {
      const reason = `the skeleton has the point ${show(label)}, but <meta> gives ${show(name)} ${showSome(names) || 'none'}`;
      throw new MasklineError('BAD_KEYPOINTS', reason);
    }
    if (toFlag(outside)) continue;
    const [x, y] = pointsOf(point, 'BAD_KEYPOINTS');
    keypoints.splice(3 * index, 3, x, y, toFlag(occluded) ? 1 : 2);
  }
  return keypoints;
}

/** For a skeleton with no other shape. */
export function aroundKeypoints(keypoints: readonly number[]): Figure {
  const labelled = keypoints.filter((_, i) => i % 3 < 2 && keypoints[i - (i % 3) + 2] > 0);
  return rectangle(labelled.length > 0 ? labelled : [0, 0]);
}
