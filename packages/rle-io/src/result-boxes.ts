import type { Box, BoxFormat, Size } from '@maskline/core';
import { boxArea, clipBox, moveBox, xyxyAt } from '@maskline/core/plugin';
import { type Runs, runsBox } from '@maskline/masks';
import { countScores, expectFinite, expectRows, type Frame, type Prediction } from './predictions.js';

/** Checks the lists against each other, and gives xyxy boxes in canvas pixels. */
export function readBoxes({ boxes, scores, labels }: Prediction, format: BoxFormat, size: Size): Box[] {
  const count = countScores(scores);
  expectRows('labels', labels, count, 1);
  expectRows('boxes', boxes, count, 4);
  expectFinite('boxes', boxes);
  return Array.from(scores, (_, index) => xyxyAt(boxes, index, format, size));
}

/** Nothing for a box with no area on the image: a turn would give a line one again. */
export function boxOnSource(box: Box, { size, toSource }: Frame): Box | undefined {
  const shown = clipBox(box, size);
  return boxArea(shown) > 0 ? moveBox(toSource, shown) : undefined;
}

/** The box around a mask, or else around the pixels that COCO's keypoints name. */
export function extentOf(mask: Runs | undefined, keypoints: readonly number[] = []): Box | undefined {
  if (mask) return runsBox(mask);
  const predicted = keypoints.flatMap((_, at) => (at % 3 === 0 ? [keypoints.slice(at, at + 3)] : []));
  const points = predicted.filter((point) => point.some((value) => value !== 0));
  if (points.length === 0) return undefined;
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1];
}
