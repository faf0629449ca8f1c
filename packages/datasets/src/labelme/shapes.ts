import { MasklineError, type Size } from '@maskline/core';
import { roundHalfEven, toId } from '@maskline/core/plugin';
import { fillBox, fromBitmap, intersection, warpRuns } from '@maskline/masks';
import { decodeIndexMap } from '@maskline/pixels';
import { ellipse, expectSize, type Figure, painted, polygon, readNumbers } from '../drawn/figures.js';
import { rectangle, turnedRectangle, type Warn } from '../drawn/figures.js';
import { show } from '../findings.js';
import { toName } from '../names.js';
import { isObject } from '../options.js';
import type { Fields } from '../store/records.js';
import { fromBase64 } from './embedded-image.js';

export interface LabelmeShape {
  /** Its place in the file, from 1. */
  readonly number: number;
  readonly label: string;
  readonly type: string;
  readonly group?: string;
  readonly entry: Fields;
}

/** How many points each kind of shape with an area may have. X-AnyLabeling adds `rotation`, and rectangles of four. */
const POINT_COUNTS = new Map<string, readonly number[] | undefined>([
  ['polygon', undefined],
  ['rectangle', [2, 4]],
  ['oriented_rectangle', [4]],
  ['rotation', [4]],
  ['circle', [2]],
  ['mask', [2]],
]);

export const hasArea = ({ type }: LabelmeShape): boolean => POINT_COUNTS.has(type);

/** All but the geometry. */
export function readShape(entry: unknown, number: number): LabelmeShape {
  const label = isObject(entry) ? toId(entry.label ?? '') : undefined;
  if (!isObject(entry) || label === undefined) {
    throw new MasklineError('BAD_ANNOTATION', `it must be an object with a label, but is ${show(entry)}`);
  }
  // Early versions had only polygons.
  const type = String(toId(entry.shape_type) ?? '') || 'polygon';
  const group = String(toId(entry.group_id) ?? '') || undefined;
  return { number, label: toName(String(label)), type, group, entry };
}

/** As x1, y1, x2, y2 and so on. */
export function pointsOf({ type, entry: { points } }: LabelmeShape, counts = POINT_COUNTS.get(type)): number[] {
  const code = type === 'point' ? 'BAD_KEYPOINTS' : type === 'rectangle' ? 'BAD_BOX' : 'BAD_POLYGON';
  const isPair = (point: unknown): boolean => Array.isArray(point) && point.length === 2;
  if (!Array.isArray(points) || !points.every(isPair) || (counts && !counts.includes(points.length))) {
    const amount = counts?.join(' or ') ?? 'a list of';
    throw new MasklineError(code, `a ${type} has ${amount} points, each as [x, y], but this one has ${show(points)}`);
  }
  return readNumbers(points.flat(), code, `a ${type}'s coordinates`);
}

export async function figureOf(shape: LabelmeShape, image: Size, warn: Warn): Promise<Figure | undefined> {
  const points = pointsOf(shape);
  const [x, y, nextX, nextY] = points;
  if (shape.type === 'polygon') return polygon(points, warn);
  if (shape.type === 'rectangle') return rectangle(points);
  if (shape.type === 'mask') return maskOf(shape.entry.mask, points, expectSize(image));
  if (shape.type !== 'circle') return turnedRectangle(points);
  const radius = Math.hypot(nextX - x, nextY - y);
  return ellipse([x, y], radius, radius);
}

/** A PNG whose first pixel lies at the first point. The second is its last pixel, unless the mask was dragged. */
async function maskOf(png: unknown, points: readonly number[], image: Size): Promise<Figure> {
  if (typeof png !== 'string' || png === '') {
    throw new MasklineError('BAD_SEGMENTATION', `a mask must be a PNG in base64, but is ${show(png)}`);
  }
  const { data, ...size } = await decodeIndexMap(fromBase64(png));
  const [left, top, lastX, lastY] = points.map(roundHalfEven);
  const whole = fromBitmap(data, size);
  const kept = points.every(Number.isInteger)
    ? intersection(whole, fillBox([0, 0, lastX - left + 1, lastY - top + 1], size))
    : whole;
  return painted(warpRuns(kept, [1, 0, left, 0, 1, top], image));
}
