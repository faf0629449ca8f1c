import { expectSameSize, maskError } from './checks.js';
import { runsArea, runsBox } from './measure.js';
import type { Box, Runs } from './types.js';

/** Intersection over union, or 0 if nothing is shared. With `crowd`, `b` is a crowd and the divisor is `a`'s area. */
export function iou(a: Runs, b: Runs, options: { readonly crowd?: boolean } = {}): number {
  expectSameSize(a, b);
  return ratio(sharedArea(a, b), runsArea(a), runsArea(b), options.crowd ?? false);
}

/** The IoU of detection `d` and truth `t` is at `d * truths.length + t`. `crowd` has one flag for each truth. */
export function iouMatrix(
  detections: readonly Runs[],
  truths: readonly Runs[],
  crowd?: ArrayLike<number | boolean>,
): Float64Array {
  if (crowd && crowd.length !== truths.length) {
    const message = `There are ${truths.length} truths, but ${crowd.length} crowd flags.`;
    throw maskError('SIZE_MISMATCH', message, { expected: truths.length, actual: crowd.length });
  }
  const result = new Float64Array(detections.length * truths.length);
  const truthBoxes = truths.map(runsBox);
  const truthAreas = truths.map(runsArea);
  for (let d = 0; d < detections.length; d++) {
    const detection = detections[d];
    const box = runsBox(detection);
    const area = runsArea(detection);
    for (let t = 0; t < truths.length; t++) {
      expectSameSize(detection, truths[t]);
      if (!overlap(box, truthBoxes[t])) continue;
      result[d * truths.length + t] = ratio(sharedArea(detection, truths[t]), area, truthAreas[t], Boolean(crowd?.[t]));
    }
  }
  return result;
}

function ratio(shared: number, areaA: number, areaB: number, crowd: boolean): number {
  return shared === 0 ? 0 : shared / (crowd ? areaA : areaA + areaB - shared);
}

function overlap(a: Box | undefined, b: Box | undefined): boolean {
  return a !== undefined && b !== undefined && a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

function sharedArea({ counts: a }: Runs, { counts: b }: Runs): number {
  if (a.length < 2 || b.length < 2) return 0;
  let indexA = 1;
  let indexB = 1;
  let startA = a[0];
  let startB = b[0];
  let endA = startA + a[1];
  let endB = startB + b[1];
  let shared = 0;
  for (;;) {
    if (endA <= endB) {
      if (endA > startB) shared += endA - Math.max(startA, startB);
      if ((indexA += 2) >= a.length) return shared;
      startA = endA + a[indexA - 1];
      endA = startA + a[indexA];
    } else {
      if (endB > startA) shared += endB - Math.max(startA, startB);
      if ((indexB += 2) >= b.length) return shared;
      startB = endB + b[indexB - 1];
      endB = startB + b[indexB];
    }
  }
}
