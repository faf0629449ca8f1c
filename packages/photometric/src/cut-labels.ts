import { type Box, boxOutline, IDENTITY, keepInstances, type Sample, type Stencil } from '@maskline/core';

/** COCO's flag for a point that is labelled but cannot be seen. */
const HIDDEN = 1;

/** Makes the labels agree with a rectangle that was painted over the image. Boxes keep their size. */
export function cutLabels(sample: Sample, rectangle: Box): Sample {
  const [left, top, right, bottom] = rectangle;
  const { width, height } = sample;
  // The shape is oversized so that the clip alone decides, by the same rule as for the painted layer.
  const shape = [boxOutline([-width, -height, 2 * width, 2 * height])];
  const cover: Stencil = [{ shape, matrix: IDENTITY, clip: boxOutline(rectangle), occluders: [] }];

  const isCovered = (x: number, y: number): boolean => x >= left && x < right && y >= top && y < bottom;
  const flagged = (value: number, i: number, points: readonly number[]): number =>
    i % 3 === 2 && value > HIDDEN && isCovered(points[i - 2], points[i - 1]) ? HIDDEN : value;

  const { instances } = keepInstances(
    sample,
    'erased',
    ({ box }) => box[0] < left || box[1] < top || box[2] > right || box[3] > bottom,
  );
  return {
    ...sample,
    instances: instances.map(({ mask, keypoints, ...instance }) => ({
      ...instance,
      mask: mask && { ...mask, occluders: [...mask.occluders, cover] },
      keypoints: keypoints?.map(flagged),
    })),
  };
}
