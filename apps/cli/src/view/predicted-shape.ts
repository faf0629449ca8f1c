import type { Box, Sample } from '@maskline/core';
import { fromCocoKeypoints, moveBox, movePoint } from '@maskline/core/plugin';
import type { ResultInput } from '@maskline/evaluate';
import { encodeCounts, fillPolygons, type Runs, runsBox, warpRuns } from '@maskline/masks';
import { readSegmentation } from '@maskline/rle-io';
import { faultOf } from './faults.js';
import type { Mark } from './protocol.js';
import { rounded } from './scenes.js';

function maskOf({ segmentation }: ResultInput, sample: Sample): Runs | undefined {
  const shape = readSegmentation(segmentation, sample.source.picture);
  if (!shape) return undefined;
  return 'counts' in shape ? warpRuns(shape, sample.matrix, sample) : fillPolygons(shape, sample, sample.matrix);
}

/** In a result, a point's third number is a score, and only three zeros leave the point out. */
function pointsOf({ keypoints }: ResultInput, { matrix }: Sample): number[][] {
  const numbers = Array.from(keypoints ?? [], Number);
  return Array.from({ length: Math.floor(numbers.length / 3) }, (_, i) => {
    const [x, y, score] = numbers.slice(3 * i, 3 * i + 3);
    const [left, top] = fromCocoKeypoints([x, y, 2]);
    return x || y || score ? [...movePoint(matrix, left, top), 2] : [0, 0, 0];
  });
}

function extentOf(points: readonly number[][]): Box | undefined {
  const [xs, ys] = [0, 1].map((axis) => points.filter((point) => point[2]).map((point) => point[axis]));
  return xs.length > 0 ? [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)] : undefined;
}

/** What there is to draw of a result on a sample, which may be a tile of the result's image. */
export function shapeOf(
  result: ResultInput,
  sample: Sample,
): Pick<Mark, 'box' | 'counts' | 'keypoints' | 'details'> | undefined {
  let mask: Runs | undefined;
  let details: Mark['details'] = [];
  try {
    mask = maskOf(result, sample);
  } catch (error) {
    // Where boxes are scored, nothing has read the mask before.
    details = [['mask', faultOf(error).message]];
  }
  const points = pointsOf(result, sample);
  const [x, y, width, height] = Array.from(result.bbox ?? [], Number);
  const stated = height === undefined ? undefined : moveBox(sample.matrix, [x, y, x + width, y + height]);
  const box = stated ?? (mask && runsBox(mask)) ?? extentOf(points);
  const isElsewhere = !box || box[2] < 0 || box[3] < 0 || box[0] > sample.width || box[1] > sample.height;
  if (isElsewhere && sample.source.window) return undefined;
  return {
    box: rounded(box ?? [0, 0, 0, 0]),
    counts: mask && encodeCounts(mask.counts),
    keypoints: points.length > 0 ? rounded(points.flat()) : undefined,
    details,
  };
}
