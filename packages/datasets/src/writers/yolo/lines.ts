// The numbers that follow the class in a line, for each task.
import { type Box, fillMask, type Instance, type Mask, type Sample, type Size } from '@maskline/core';
import { boxOutline, moveOutline } from '@maskline/core/plugin';
import {
  fillPolygons,
  iou,
  joinPolygons,
  polygonExtent,
  rectangleCorners,
  type Runs,
  smallestRectangle,
  traceRing,
} from '@maskline/masks';
import { clampToImage, toFractions, toPixels } from './fractions.js';
import type { Loss } from './losses.js';

export type Task = 'detect' | 'segment' | 'pose' | 'obb';

type Line = (instance: Instance, sample: Sample, lose: (loss: Loss) => void) => number[];

/** Annotators' boxes and outlines often differ by a pixel, and COCO's keypoints reach half of one past the image. */
const SLACK = 1;

function boxFractions([left, top, right, bottom]: Box, size: Size): number[] {
  const centre = toFractions([(left + right) / 2, (top + bottom) / 2], size);
  const sides = [right - left, bottom - top];
  // Nothing that has an area may lose it.
  const nearest = toFractions(sides, size);
  return [...centre, ...(nearest.includes(0) ? toFractions(sides, size, 'up') : nearest)];
}

/** The annotator's own vertices where they are now, kept in the image. They may no longer give the mask. */
function movedParts({ shape, matrix }: Mask, size: Size): number[][] {
  return 'counts' in shape ? [] : shape.map((part) => clampToImage(moveOutline(matrix, Array.from(part)), size));
}

const fillsTo = (parts: readonly number[][], runs: Runs): boolean => iou(fillPolygons(parts, runs), runs) === 1;

/** The annotator's own vertices, where one ring of them gives this mask. Otherwise its pixels' outline. */
function ringFractions(mask: Mask, size: Size): number[] {
  const runs = fillMask(mask, size);
  const ring = toFractions(joinPolygons(movedParts(mask, size)), size, 'up');
  return fillsTo([toPixels(ring, size)], runs) ? ring : toFractions(traceRing(runs), size);
}

const segment: Line = ({ mask, box, corners }, sample, lose) => {
  if (!mask) {
    lose('BOX_AS_POLYGON');
    return toFractions(clampToImage(corners ?? boxOutline(box), sample), sample, 'up');
  }
  const ring = ringFractions(mask, sample);
  const extent = polygonExtent([toPixels(ring, sample)]);
  if (extent.some((side, i) => Math.abs(side - box[i]) > SLACK + 0.01)) lose('BOX_NOT_WRITTEN');
  return ring;
};

const pose: Line = ({ box, keypoints = [] }, sample) => {
  const points = Array.from({ length: sample.keypointCount }, (_, point) => {
    const [x, y, flag = 0] = keypoints.slice(3 * point, 3 * point + 3);
    if (flag <= 0) return [0, 0, 0];
    const inside = clampToImage([x, y], sample);
    if (Math.abs(inside[0] - x) <= SLACK && Math.abs(inside[1] - y) <= SLACK)
      return [...toFractions(inside, sample), flag];
    // Ultralytics would refuse the whole image.
    sample.context.tally.lostKeypoints++;
    return [0, 0, 0];
  });
  return [...boxFractions(box, sample), ...points.flat()];
};

/** Corners may lie outside, which keeps the angle. Ultralytics asks only that the box around them is within 0 to 1. */
const obb: Line = (instance, sample, lose) => {
  const corners = cornersOf(instance, sample);
  const [left, top, right, bottom] = polygonExtent([toFractions(corners, sample)]);
  const around = [(left + right) / 2, (top + bottom) / 2, right - left, bottom - top];
  if (around.every((value) => value >= 0 && value <= 1)) return toFractions(corners, sample);
  lose('CORNERS_MOVED');
  return toFractions(clampToImage(corners, sample), sample);
};

function cornersOf({ corners, mask, box }: Instance, size: Size): readonly number[] {
  if (corners) return corners;
  if (!mask) return boxOutline(box);
  const [parts, runs] = [movedParts(mask, size), fillMask(mask, size)];
  // Vertices give a truer angle than pixels do. A settled mask is never empty.
  return rectangleCorners(smallestRectangle(fillsTo(parts, runs) ? parts : runs)!);
}

export const LINES: Readonly<Record<Task, Line>> = {
  detect: ({ box }, sample) => boxFractions(box, sample),
  segment,
  pose,
  obb,
};
