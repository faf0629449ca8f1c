import { MasklineError } from './errors.js';
import type { Instance } from './instance.js';
import type { Movement } from './movement.js';
import type { Tally } from './tally.js';

/** COCO names a pixel by its index; here its centre is half a pixel further. Unlabelled points become 0, 0, 0. */
export const fromCocoKeypoints = (keypoints: ArrayLike<number>): number[] => shift(keypoints, 0.5);

export const toCocoKeypoints = (keypoints: ArrayLike<number>): number[] => shift(keypoints, -0.5);

function shift(keypoints: ArrayLike<number>, by: number): number[] {
  const shifted: number[] = [];
  for (let i = 0; i < keypoints.length; i += 3) {
    if (keypoints[i + 2] > 0) shifted.push(keypoints[i] + by, keypoints[i + 1] + by, keypoints[i + 2]);
    else shifted.push(0, 0, 0);
  }
  return shifted;
}

/** Points that leave the canvas become unlabelled. A mirror swaps left and right. */
export function moveKeypoints(instance: Instance, movement: Movement, tally: Tally): number[] | undefined {
  const { keypoints, keypointMirror } = instance;
  if (!keypoints) return undefined;
  const { mirrored, size } = movement;
  if (mirrored && !keypointMirror && keypoints.some((value) => value !== 0)) {
    throw new MasklineError(
      'UNKNOWN_KEYPOINT_PAIRS',
      'cannot mirror keypoints whose left and right pairs are unknown; give the dataset `keypointPairs`, or leave out the mirror',
      { annotationId: instance.id, kind: 'usage' },
    );
  }
  const moved: number[] = [];
  for (let point = 0; point < keypoints.length / 3; point++) {
    const from = 3 * (mirrored && keypointMirror ? keypointMirror[point] : point);
    const flag = keypoints[from + 2];
    const [x, y] = (flag > 0 && movement.point(keypoints[from], keypoints[from + 1])) || [NaN, NaN];
    if (x >= 0 && x <= size.width && y >= 0 && y <= size.height) {
      moved.push(x, y, flag);
    } else {
      if (flag > 0) tally.lostKeypoints++;
      moved.push(0, 0, 0);
    }
  }
  return moved;
}
