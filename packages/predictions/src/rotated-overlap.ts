import { chain, type Outline, translation } from '@maskline/core';
import { clipOutline, moveOutline, outlineArea } from '@maskline/core/plugin';
import type { RotatedBox } from '@maskline/masks';

/** The area of a convex outline that lies in a rotated box. */
export function areaInside(outline: Outline, { 0: x, 1: y, 2: width, 3: height, 4: angle }: RotatedBox): number {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const upright = chain(translation(-x, -y), [cos, sin, width / 2, -sin, cos, height / 2]);
  return outlineArea(clipOutline(moveOutline(upright, outline), { width, height }));
}
