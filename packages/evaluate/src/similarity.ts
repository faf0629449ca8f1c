// How alike a detection and a truth are. The order of the arithmetic is pycocotools', since a result may lie on a threshold.
import { iou, type Runs, runsArea } from '@maskline/masks';
import { LOWEST_THRESHOLD } from './protocol.js';

export type Xywh = ArrayLike<number>;

export interface MeasuredMask {
  readonly runs: Runs;
  readonly area: number;
}

export const measureMask = (runs: Runs): MeasuredMask => ({ runs, area: runsArea(runs) });

/** With a crowd, the divisor is the detection's own area. */
export function boxIou(detection: Xywh, truth: Xywh, crowd: boolean): number {
  const width = Math.min(detection[2] + detection[0], truth[2] + truth[0]) - Math.max(detection[0], truth[0]);
  if (width <= 0) return 0;
  const height = Math.min(detection[3] + detection[1], truth[3] + truth[1]) - Math.max(detection[1], truth[1]);
  if (height <= 0) return 0;
  const shared = width * height;
  const area = detection[2] * detection[3];
  return shared / (crowd ? area : area + truth[2] * truth[3] - shared);
}

/** Gives 0 where the areas alone rule out a match. */
export function maskIou(detection: MeasuredMask, truth: MeasuredMask, crowd: boolean): number {
  if (truth.area < LOWEST_THRESHOLD * detection.area) return 0;
  if (!crowd && detection.area < LOWEST_THRESHOLD * truth.area) return 0;
  return iou(detection.runs, truth.runs, { crowd });
}

export const COCO_SIGMAS = [
  0.26, 0.25, 0.25, 0.35, 0.35, 0.79, 0.79, 0.72, 0.72, 0.62, 0.62, 1.07, 1.07, 0.87, 0.87, 0.89, 0.89,
].map((sigma) => sigma / 10);

/** Object keypoint similarity. For a truth with no labelled point, distances are to its box, grown to three times its size. */
export function keypointSimilarity(
  detection: ArrayLike<number>,
  { keypoints, bbox, area }: { keypoints?: readonly number[]; bbox: Xywh; area: number },
  sigmas: readonly number[],
): number {
  let sum = 0;
  let count = 0;
  for (let point = 0; point < sigmas.length; point++) {
    if (keypoints && !(keypoints[3 * point + 2] > 0)) continue;
    const x = detection[3 * point];
    const y = detection[3 * point + 1];
    const dx = keypoints ? x - keypoints[3 * point] : beyond(x, bbox[0], bbox[2]);
    const dy = keypoints ? y - keypoints[3 * point + 1] : beyond(y, bbox[1], bbox[3]);
    sum += Math.exp(-(dx * dx + dy * dy) / (2 * sigmas[point]) ** 2 / (area + Number.EPSILON) / 2);
    count++;
  }
  return sum / count;
}

const beyond = (value: number, start: number, length: number): number =>
  Math.max(0, start - length - value) + Math.max(0, value - (start + length * 2));
