import type { Box, Matrix, Size } from './geometry.js';

/** A convex polygon as x, y pairs; empty when nothing is left. A pixel is inside if its centre is. */
export type Outline = readonly number[];

export const boxOutline = ({ 0: x1, 1: y1, 2: x2, 3: y2 }: Box): Outline => [x1, y1, x2, y1, x2, y2, x1, y2];

export const canvasOutline = ({ width, height }: Size): Outline => boxOutline([0, 0, width, height]);

export function moveOutline(m: Matrix, outline: Outline): Outline {
  const moved: number[] = [];
  for (let i = 0; i < outline.length; i += 2) {
    const x = outline[i];
    const y = outline[i + 1];
    moved.push(m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5]);
  }
  return moved;
}

export function outlineArea(outline: Outline): number {
  let twice = 0;
  for (let i = 0; i < outline.length; i += 2) {
    const next = (i + 2) % outline.length;
    twice += outline[i] * outline[next + 1] - outline[next] * outline[i + 1];
  }
  return Math.abs(twice) / 2;
}

/** The part of an outline that lies on a canvas. */
export function clipOutline(outline: Outline, { width, height }: Size): Outline {
  const clipped = cut(cut(cut(cut(outline, 0, 0, 1), 0, width, -1), 1, 0, 1), 1, height, -1);
  return outlineArea(clipped) > 1e-9 ? clipped : [];
}

/** Keeps the side of `coordinate = limit` that `sign` points to. */
function cut(outline: Outline, axis: 0 | 1, limit: number, sign: 1 | -1): Outline {
  let inside = 0;
  while (inside < outline.length && sign * (outline[inside + axis] - limit) >= 0) inside += 2;
  if (inside === outline.length) return outline;
  const kept: number[] = [];
  for (let i = 0; i < outline.length; i += 2) {
    const next = (i + 2) % outline.length;
    const from = sign * (outline[i + axis] - limit);
    const to = sign * (outline[next + axis] - limit);
    if (from >= 0) kept.push(outline[i], outline[i + 1]);
    if (from * to < 0) {
      const start = outline[i + 1 - axis];
      const along = start + (outline[next + 1 - axis] - start) * (from / (from - to));
      if (axis === 0) kept.push(limit, along);
      else kept.push(along, limit);
    }
  }
  return kept;
}
