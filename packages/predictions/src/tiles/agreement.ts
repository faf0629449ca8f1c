import { type Box, type Matrix, type Outline, translation } from '@maskline/core';
import { boxArea, boxOutline, clipOutline, moveOutline, outlineArea } from '@maskline/core/plugin';
import { clipRuns, intersection, rectangleCorners, type RotatedBox, type Runs } from '@maskline/masks';
import { runsArea, union, warpRuns } from '@maskline/masks';
import { areaInside } from '../rotated-overlap.js';
import { type Fragment, SLACK } from './fragment.js';

/** How two fragments of different tiles agree where both tiles can see. Numbers are from 0 to 1. */
export interface Agreement {
  /** The IoU of their parts in the strip. */
  readonly iou: number;
  /** The same, but for boxes it forgives what the object's parts outside the strip may have added. */
  readonly fit: number;
  /** For each of the two, how much of its part the other accounts for. */
  readonly covered: readonly [number, number];
  /** The tiles saw nothing of it in common, so two objects that touch would agree as well. */
  readonly isWeak?: boolean;
}

const NONE: Agreement = { iou: 0, fit: 0, covered: [0, 0] };

/** Gives the function that compares fragments. It cuts a mask to a strip only once. */
export function comparer(): (a: Fragment, b: Fragment) => Agreement {
  const parts = new Map<Fragment, Map<Box, Runs>>();
  function partOf(fragment: Fragment, other: Box, cut: (mask: Runs) => Runs): Runs {
    if (!parts.has(fragment)) parts.set(fragment, new Map());
    const known = parts.get(fragment)!;
    if (!known.has(other)) known.set(other, cut(fragment.mask!));
    return known.get(other)!;
  }

  return (a, b) => {
    const strip = sharedBox(a.tile, b.tile);
    const sides = [side(strip, 0), side(strip, 1)];
    if (Math.min(...sides) < 0 || Math.max(...sides) <= SLACK) return NONE;
    // A strip too thin for a model to be sure to reach it is a seam.
    const seam = ([0, 1] as const).find((axis) => sides[axis] <= SLACK);
    if (a.mask && b.mask) {
      const cut = (mask: Runs): Runs =>
        seam === undefined ? clipRuns(mask, boxOutline(strip)) : alongSeam(mask, strip, seam);
      const [partA, partB] = [partOf(a, b.tile, cut), partOf(b, a.tile, cut)];
      const [areaA, areaB] = [runsArea(partA), runsArea(partB)];
      // Where something hides the object all through the strip, only the boxes can tell.
      if (areaA + areaB === 0) return { ...withoutMasks(a, b, strip, seam), isWeak: true };
      return { ...ofAreas(runsArea(intersection(partA, partB)), areaA, areaB), isWeak: seam !== undefined };
    }
    return withoutMasks(a, b, strip, seam);
  };
}

function withoutMasks(a: Fragment, b: Fragment, strip: Box, seam?: 0 | 1): Agreement {
  if (seam !== undefined) return { ...ofBoxesAtSeam(a.box, b.box, strip, seam), isWeak: true };
  const [rotatedA, rotatedB] = [a.result.rotated_box, b.result.rotated_box];
  return rotatedA && rotatedB ? ofRotatedBoxes(rotatedA, rotatedB, strip) : ofBoxes(a.box, b.box, strip);
}

function ofAreas(shared: number, areaA: number, areaB: number): Agreement {
  if (shared <= 0) return NONE;
  const iou = shared / (areaA + areaB - shared);
  return { iou, fit: iou, covered: [shared / areaA, shared / areaB] };
}

function ofRotatedBoxes(a: RotatedBox, b: RotatedBox, [left, top, right, bottom]: Box): Agreement {
  const inStrip = (box: RotatedBox): Outline =>
    clipOutline(moveOutline(translation(-left, -top), rectangleCorners(box)), {
      width: right - left,
      height: bottom - top,
    });
  const partA = inStrip(a);
  const shared = areaInside(moveOutline(translation(left, top), partA), b);
  return ofAreas(shared, outlineArea(partA), outlineArea(inStrip(b)));
}

/** A box that leaves the strip sideways may owe its height to what lies outside, and likewise its width. */
function ofBoxes(a: Box, b: Box, strip: Box): Agreement {
  const [partA, partB] = [sharedBox(a, strip), sharedBox(b, strip)];
  const shared = sharedBox(partA, partB);
  if (boxArea(shared) === 0) return NONE;
  const leaves = (box: Box, axis: number): boolean => box[axis] < strip[axis] || box[axis + 2] > strip[axis + 2];
  const [fitX, fitY] = [0, 1].map((axis) =>
    fitOfSides(side(shared, axis), side(partA, axis), side(partB, axis), leaves(a, 1 - axis), leaves(b, 1 - axis)),
  );
  return { ...ofAreas(boxArea(shared), boxArea(partA), boxArea(partB)), fit: fitX * fitY };
}

function fitOfSides(shared: number, a: number, b: number, isLooseA: boolean, isLooseB: boolean): number {
  if (isLooseA && isLooseB) return shared / Math.min(a, b);
  return shared / (isLooseA ? b : isLooseB ? a : a + b - shared);
}

/** Both boxes must reach the seam, and agree along it. */
function ofBoxesAtSeam(a: Box, b: Box, seam: Box, across: 0 | 1): Agreement {
  const band = widen(seam, across, SLACK);
  const [partA, partB] = [sharedBox(a, band), sharedBox(b, band)];
  if (boxArea(partA) === 0 || boxArea(partB) === 0) return NONE;
  const [shared, sideA, sideB] = [sharedBox(partA, partB), partA, partB].map((box) => side(box, 1 - across));
  const { iou, covered } = ofAreas(shared, sideA, sideB);
  return { iou, fit: Math.max(...covered), covered: [iou, iou] };
}

/** Where a mask comes close to a seam from either side, as a mask that is one pixel across. */
function alongSeam(mask: Runs, seam: Box, across: 0 | 1): Runs {
  const near = clipRuns(mask, boxOutline(widen(seam, across, SLACK)));
  const size = across === 0 ? { width: 1, height: mask.height } : { width: mask.width, height: 1 };
  const lines = Array.from({ length: side(seam, across) + 2 * SLACK }, (_, line) => {
    const shift = SLACK - line - seam[across];
    const toLine: Matrix = across === 0 ? translation(shift, 0) : translation(0, shift);
    return warpRuns(near, toLine, size);
  });
  return lines.reduce(union);
}

const side = (box: Box, axis: number): number => box[axis + 2] - box[axis];

const widen = ([x1, y1, x2, y2]: Box, axis: 0 | 1, by: number): Box =>
  axis === 0 ? [x1 - by, y1, x2 + by, y2] : [x1, y1 - by, x2, y2 + by];

/** Inside out if the boxes are apart. */
function sharedBox(a: Box, b: Box): Box {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}
