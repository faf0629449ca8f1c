import { rectangleCorners, smallestRectangle } from '@maskline/masks';
import { type Box, translation } from './geometry.js';
import type { Movement } from './movement.js';
import { clipOutline } from './outline.js';

/** Nothing is clipped. Where a warp has no place for one corner, the other three mean nothing, so all go. */
export function moveCorners(corners: readonly number[], movement: Movement): number[] | undefined {
  const moved: number[] = [];
  for (let i = 0; i < corners.length; i += 2) {
    const point = movement.point(corners[i], corners[i + 1]);
    if (!point) return undefined;
    moved.push(point[0], point[1]);
  }
  return moved;
}

/** A cut may leave a part of the upright box, and none of the slanted object in it. */
export function reachesInto(corners: readonly number[], [x1, y1, x2, y2]: Box): boolean {
  const rectangle = smallestRectangle([corners], translation(-x1, -y1));
  return !!rectangle && clipOutline(rectangleCorners(rectangle), { width: x2 - x1, height: y2 - y1 }).length > 0;
}
