import { badOption, expectPairs, maskError } from './checks.js';
import type { Polygon } from './types.js';

/**
 * Drops vertices of a closed polygon by Douglas and Peucker's method. Each one that goes is within `tolerance` of the edge
 * that replaces it. A small or thin polygon never shrinks to a line.
 */
export function simplifyPolygon(polygon: Polygon, tolerance: number): number[] {
  expectPairs(polygon);
  expectTolerance(tolerance);
  const values = Array.from(polygon);
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) {
    const message = `A polygon's coordinate must be a finite number, but is ${String(values[bad])}.`;
    throw maskError('BAD_POLYGON', message, { expected: 'a finite number', actual: values[bad] });
  }
  const count = values.length / 2;
  if (count <= 3) return values;

  // Twice round, so that any stretch of the loop is a range of indices.
  const points = Float64Array.from([...values, ...values]);
  // The ends of the long axis are corners of the shape, which the first vertex need not be.
  const start = farthest(points, 0, count).vertex;
  const opposite = farthest(points, start, start + count).vertex;
  const kept = new Uint8Array(count);
  kept[start] = kept[opposite % count] = 1;
  // Each half is split once at any tolerance, or a small loop would become a line.
  const stretches = [
    [start, opposite, 0],
    [opposite, start + count, 0],
  ];
  for (let stretch = stretches.pop(); stretch; stretch = stretches.pop()) {
    const [from, to, allowed] = stretch;
    const { vertex, distance } = farthest(points, from, to);
    if (distance <= allowed) continue;
    kept[vertex % count] = 1;
    stretches.push([from, vertex, tolerance], [vertex, to, tolerance]);
  }
  return values.filter((_, at) => kept[at >> 1]);
}

export function expectTolerance(tolerance: number): void {
  if (typeof tolerance !== 'number' || !(tolerance >= 0))
    throw badOption('tolerance', 'a number, 0 or more', tolerance);
}

/** The vertex between two others that lies farthest from the edge that would join them. */
function farthest(points: Float64Array, from: number, to: number): { vertex: number; distance: number } {
  const [x, y] = [points[2 * from], points[2 * from + 1]];
  const [dx, dy] = [points[2 * to] - x, points[2 * to + 1] - y];
  const length = dx * dx + dy * dy;
  const middle = (from + to) / 2;
  let vertex = from;
  let most = 0;
  for (let at = from + 1; at < to; at++) {
    const px = points[2 * at] - x;
    const py = points[2 * at + 1] - y;
    const along = px * dx + py * dy;
    let squared = px * px + py * py;
    if (along > 0) squared = along >= length ? (px - dx) ** 2 + (py - dy) ** 2 : (px * dy - py * dx) ** 2 / length;
    // Of equals the middle one, or the teeth of a comb would be split off one at a time.
    if (squared > most || (squared === most && at <= middle)) {
      most = squared;
      vertex = at;
    }
  }
  return { vertex, distance: Math.sqrt(most) };
}
