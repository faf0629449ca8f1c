import { splitColumns } from './columns.js';
import type { Matrix, Polygon, Runs } from './types.js';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Every vertex; or, of runs, the outer corners of the first and last pixel of each column. */
export function outerPoints(shape: readonly Polygon[] | Runs, m: Matrix): Point[] {
  const points: Point[] = [];
  const add = (x: number, y: number): void => {
    points.push({ x: m[0] * x + m[1] * y + m[2], y: m[3] * x + m[4] * y + m[5] });
  };
  if (!('counts' in shape)) {
    for (const part of shape) for (let i = 0; i < part.length; i += 2) add(part[i], part[i + 1]);
    return points;
  }
  const { left, count, starts, rows } = splitColumns(shape);
  for (let column = 0; column < count; column++) {
    if (starts[column] === starts[column + 1]) continue;
    for (let x = left + column; x <= left + column + 1; x++) {
      add(x, rows[starts[column]]);
      add(x, rows[starts[column + 1] - 1]);
    }
  }
  return points;
}

/** The convex hull, turning from the x axis towards the y axis, with no side shorter than `shortest`. Sorts `points`. */
export function convexHull(points: Point[], shortest: number): Point[] {
  points.sort((a, b) => a.x - b.x || a.y - b.y);
  const hull: Point[] = [];
  for (const point of [...halfHull(points), ...halfHull(points.reverse())]) {
    if (hull.length === 0 || distance(point, hull[hull.length - 1]) > shortest) hull.push(point);
  }
  while (hull.length > 1 && distance(hull[0], hull[hull.length - 1]) <= shortest) hull.pop();
  return hull;
}

export const distance = (a: Point, b: Point): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

function halfHull(sorted: readonly Point[]): Point[] {
  const half: Point[] = [];
  for (const point of sorted) {
    while (half.length > 1 && turn(half[half.length - 2], half[half.length - 1], point) <= 0) half.pop();
    half.push(point);
  }
  return half;
}

const turn = (a: Point, b: Point, c: Point): number => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
