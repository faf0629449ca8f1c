import { type RotatedBox, smallestRectangle } from '@maskline/masks';
import type { Instance } from './instance.js';
import { boxOutline } from './outline.js';

/** The smallest rectangle around an instance's corners, or else its whole shape, or else its box. Nothing is clipped. */
export function rotatedBoxOf({ corners, mask, box }: Instance): RotatedBox {
  const fitted = corners ? smallestRectangle([corners]) : mask && smallestRectangle(mask.shape, mask.matrix);
  return fitted ?? smallestRectangle([boxOutline(box)])!;
}
