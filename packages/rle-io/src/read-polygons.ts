import { MasklineError } from '@maskline/core';
import { toNumber } from '@maskline/core/plugin';
import type { Polygon } from '@maskline/masks';
import { isList, show, unquoted, type Warn } from './values.js';

/** In one segmentation. The most detailed real outlines have a few tens of thousands. */
const MAX_VERTICES = 1_000_000;

/** A hundredth of what can be filled, which leaves room for enlarging. */
const MAX_COORDINATE = 1e12;

const FEWEST_NUMBERS = 6;

/** Checks a list of polygons. A clean list is returned as it is, not copied. */
export function readPolygons(list: ArrayLike<unknown>, warn: Warn): readonly Polygon[] | undefined {
  if (typeof list[0] === 'number' || !Number.isNaN(toNumber(list[0]))) {
    warn('FLAT_POLYGON', 'the polygon lacks its outer list; it is read as one part');
    return readPolygons([list], warn);
  }
  const parts: readonly unknown[] = Array.isArray(list) ? list : Array.from(list);
  let numbers = 0;
  let shortest = Infinity;
  let inQuotes = false;
  for (const part of parts) {
    if (!isList(part)) throw badPolygon('each part of a polygon must be a list of numbers', part);
    numbers += part.length;
    if (numbers > 2 * MAX_VERTICES) throw tooManyVertices(parts);
    if (checkPart(part) === 'in quotes') inQuotes = true;
    shortest = Math.min(shortest, part.length);
  }
  if (numbers === 0) return undefined;
  const polygons = (inQuotes ? parts.map(unquoted) : parts) as readonly Polygon[];
  return shortest >= FEWEST_NUMBERS ? polygons : withoutShortParts(polygons, warn);
}

function checkPart(part: ArrayLike<unknown>): 'plain' | 'in quotes' {
  let inQuotes = false;
  for (let index = 0; index < part.length; index++) {
    const value = part[index];
    if (typeof value === 'number' && Math.abs(value) <= MAX_COORDINATE) continue;
    if (isList(value)) throw writtenAsPairs();
    inQuotes = true;
    if (Math.abs(toNumber(value)) <= MAX_COORDINATE) continue;
    throw badPolygon(`a polygon's coordinates must be finite numbers within ${MAX_COORDINATE.toExponential()}`, value);
  }
  if (part.length % 2 !== 0) {
    const reason = `a polygon is a list of x, y pairs, but this one has ${part.length} numbers`;
    throw new MasklineError('BAD_POLYGON', reason, { expected: 'an even count', actual: part.length });
  }
  return inQuotes ? 'in quotes' : 'plain';
}

/** pycocotools would take a first part of four numbers for a box. */
function withoutShortParts(parts: readonly Polygon[], warn: Warn): readonly Polygon[] | undefined {
  if (parts.length >= 3 && parts.every((part) => part.length === 2)) throw writtenAsPairs();
  const kept = parts.filter((part) => part.length >= FEWEST_NUMBERS);
  const dropped = parts.length - kept.length;
  warn('SHORT_POLYGON', `${dropped} of ${parts.length} polygon parts left out for having fewer than 3 points`);
  return kept.length > 0 ? kept : undefined;
}

function badPolygon(rule: string, actual: unknown): MasklineError {
  return new MasklineError('BAD_POLYGON', `${rule}, but one is ${show(actual)}`, { actual: show(actual) });
}

function writtenAsPairs(): MasklineError {
  const expected = '[[x1, y1, x2, y2, ...]]';
  const reason = `the polygon's points are written as [x, y] pairs; flatten each part to ${expected}`;
  return new MasklineError('BAD_POLYGON', reason, { expected });
}

function tooManyVertices(parts: readonly unknown[]): MasklineError {
  const actual = Math.floor(parts.filter(isList).reduce((sum, part) => sum + part.length, 0) / 2);
  const reason = `the polygon has ${actual} vertices, past the limit of ${MAX_VERTICES}; simplify it or store it as RLE`;
  return new MasklineError('TOO_MANY_VERTICES', reason, { expected: MAX_VERTICES, actual });
}
