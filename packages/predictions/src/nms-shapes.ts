import { IDENTITY } from '@maskline/core';
import { iou, polygonExtent, rectangleCorners, type RotatedBox, runsBox } from '@maskline/masks';
import type { DenseMasks, RunMasks } from '@maskline/rle-io';
import { badPrediction, expectFinite, expectRows, maskReader, thresholdOnto } from '@maskline/rle-io/engine';
import { areaInside } from './rotated-overlap.js';

/** Detections as NMS compares them. */
export interface Shapes {
  /** Flat xyxy. Shapes whose extents do not meet are never compared. */
  readonly extents: Float64Array;
  /** May be NaN where neither has an area. */
  readonly iou: (a: number, b: number) => number;
}

export function boxShapes(list: ArrayLike<number>, count: number): Shapes {
  expectRows('boxes', list, count, 4);
  expectFinite('boxes', list);
  const boxes = new Float64Array(list);
  return { extents: boxes, iou: (a, b) => boxIou(boxes, 4 * a, 4 * b) };
}

function boxIou(boxes: Float64Array, a: number, b: number): number {
  const widthA = boxes[a + 2] - boxes[a];
  const widthB = boxes[b + 2] - boxes[b];
  const heightA = boxes[a + 3] - boxes[a + 1];
  const heightB = boxes[b + 3] - boxes[b + 1];
  const width = Math.min(boxes[a + 2], boxes[b + 2]) - Math.max(boxes[a], boxes[b]);
  const height = Math.min(boxes[a + 3], boxes[b + 3]) - Math.max(boxes[a + 1], boxes[b + 1]);
  const shared = width > 0 && height > 0 ? width * height : 0;
  return shared / (widthA * heightA + widthB * heightB - shared);
}

export function rotatedShapes(list: ArrayLike<number>, count: number): Shapes {
  expectRows('rotatedBoxes', list, count, 5);
  expectFinite('rotatedBoxes', list);
  const boxes = Array.from({ length: count }, (_, index): RotatedBox => {
    const [x, y, width, height, angle] = [0, 1, 2, 3, 4].map((part) => list[5 * index + part]);
    return [x, y, Math.max(width, 0), Math.max(height, 0), angle];
  });
  const corners = boxes.map(rectangleCorners);
  return {
    extents: new Float64Array(corners.flatMap((each) => polygonExtent([each]))),
    iou(a, b) {
      const shared = areaInside(corners[a], boxes[b]);
      // Rounding must not take equal boxes above a threshold of 1.
      return Math.min(shared / (boxes[a][2] * boxes[a][3] + boxes[b][2] * boxes[b][3] - shared), 1);
    },
  };
}

export function maskShapes(masks: DenseMasks | RunMasks, count: number): Shapes {
  if (typeof masks !== 'object' || masks === null || !('runs' in masks || 'dims' in masks)) {
    throw badPrediction('masks', '{ runs } or { data, dims }', Array.isArray(masks) ? 'a list' : typeof masks);
  }
  if (masks.over === 'box') throw badPrediction('masks.over', 'canvas or image, so that masks share a grid', 'box');
  const maskAt = maskReader(masks, count);
  const runs = Array.from({ length: count }, (_, index) => {
    const mask = maskAt(index);
    return 'counts' in mask ? mask : thresholdOnto(mask, IDENTITY, mask, 0.5);
  });
  const odd = runs.find(({ width, height }) => width !== runs[0].width || height !== runs[0].height);
  if (odd)
    throw badPrediction('the size of each mask', `${runs[0].width}x${runs[0].height}`, `${odd.width}x${odd.height}`);
  return {
    extents: new Float64Array(runs.flatMap((mask) => runsBox(mask) ?? [0, 0, 0, 0])),
    iou: (a, b) => iou(runs[a], runs[b]),
  };
}
