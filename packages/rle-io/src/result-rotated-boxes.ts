import type { Box } from '@maskline/core';
import { polygonExtent, rectangleCorners, type RotatedBox, smallestRectangle } from '@maskline/masks';
import { countScores, expectFinite, expectRows } from './predictions.js';
import type { Frame, Prediction, RotatedPrediction } from './predictions.js';

export interface RotatedDetection {
  /** The upright box around it. It has no area if the rotated box has none. */
  readonly onCanvas: Box;
  readonly onSource: RotatedBox;
}

/** The corners are moved and the angle is fitted anew, so that it survives a flip or a stretch. */
export function readRotatedBoxes(
  { rotatedBoxes, scores }: Partial<RotatedPrediction> & Pick<Prediction, 'scores'>,
  { toSource }: Frame,
): RotatedDetection[] | undefined {
  if (rotatedBoxes === undefined) return undefined;
  expectRows('rotatedBoxes', rotatedBoxes, countScores(scores), 5);
  expectFinite('rotatedBoxes', rotatedBoxes);
  return Array.from(scores, (_, index) => {
    const [x, y, width, height, angle] = [0, 1, 2, 3, 4].map((part) => rotatedBoxes[5 * index + part]);
    const corners = [rectangleCorners([x, y, Math.max(width, 0), Math.max(height, 0), angle])];
    const onCanvas: Box = width > 0 && height > 0 ? polygonExtent(corners) : [x, y, x, y];
    return { onCanvas, onSource: smallestRectangle(corners, toSource)! };
  });
}
