import { maskError } from './checks.js';
import { convexHull, distance, outerPoints, type Point } from './hull.js';
import type { Matrix, Polygon, RotatedBox, Runs } from './types.js';

/** Lengths and areas that differ by less than this share are equal but for rounding. */
const ROUNDING = 1e-9;

/**
 * The rectangle of least area around polygons' vertices, or around the whole pixels of runs, after `matrix` has moved
 * them. `undefined` for an empty shape. Of equal areas the longest is taken, and a square has the angle nearest to 0.
 */
export function smallestRectangle(
  shape: readonly Polygon[] | Runs,
  matrix: Matrix = [1, 0, 0, 0, 1, 0],
): RotatedBox | undefined {
  const points = outerPoints(shape, matrix);
  if (points.length === 0) return undefined;
  const reach = points.reduce((most, point) => Math.max(most, distance(point, points[0])), 0);
  if (!Number.isFinite(reach)) throw maskError('BAD_POLYGON', 'A rectangle needs pairs of finite coordinates.');
  const hull = convexHull(points, 100 * ROUNDING * reach);
  if (hull.length === 1) return [hull[0].x, hull[0].y, 0, 0, 0];
  return rectanglesOnSides(hull, ROUNDING * reach).reduce((best, each) => (isBetter(each, best) ? each : best));
}

/** The four corners as x, y pairs, clockwise on screen. The first two end a side of length `width`. */
export function rectangleCorners({ 0: x, 1: y, 2: width, 3: height, 4: angle }: ArrayLike<number>): number[] {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const corner = (along: number, across: number): number[] => [
    x + (along * width * cos - across * height * sin) / 2,
    y + (along * width * sin + across * height * cos) / 2,
  ];
  return [...corner(-1, -1), ...corner(1, -1), ...corner(1, 1), ...corner(-1, 1)];
}

function isBetter(a: RotatedBox, b: RotatedBox): boolean {
  const gain = b[2] * b[3] - a[2] * a[3];
  return Math.abs(gain) > ROUNDING * b[2] * b[3] ? gain > 0 : a[2] > b[2] * (1 + ROUNDING);
}

/** Rotating calipers: the smallest rectangle lies on a side of the hull, and its other three contacts only go forward. */
function rectanglesOnSides(hull: readonly Point[], slack: number): RotatedBox[] {
  const at = (index: number): Point => hull[index % hull.length];
  let [ahead, above, behind] = [0, 0, 0];
  return hull.map((origin, side) => {
    const next = at(side + 1);
    const length = distance(origin, next);
    const [cos, sin] = [(next.x - origin.x) / length, (next.y - origin.y) / length];
    const along = (index: number, x: number, y: number): number =>
      (at(index).x - origin.x) * x + (at(index).y - origin.y) * y;
    const farthest = (index: number, x: number, y: number): number => {
      while (index < side + hull.length && along(index + 1, x, y) >= along(index, x, y) - slack) index++;
      return index;
    };
    ahead = farthest(Math.max(ahead, side + 1), cos, sin);
    above = farthest(Math.max(above, ahead), -sin, cos);
    behind = farthest(Math.max(behind, above), -cos, -sin);
    const [start, end] = [along(behind, cos, sin), along(ahead, cos, sin)];
    const depth = Math.max(along(above, -sin, cos), 0);
    const x = origin.x + ((start + end) * cos - depth * sin) / 2;
    const y = origin.y + ((start + end) * sin + depth * cos) / 2;
    return longSideFirst(x, y, end - start, depth, Math.atan2(sin, cos));
  });
}

function longSideFirst(x: number, y: number, length: number, depth: number, direction: number): RotatedBox {
  const [width, height] = [Math.max(length, depth), Math.min(length, depth)];
  const period = width - height <= ROUNDING * width ? Math.PI / 2 : Math.PI;
  const angle = length < depth ? direction + Math.PI / 2 : direction;
  // An angle that rounding left just short of the open end belongs at the closed one.
  const turns = Math.floor(angle / period + 0.5 + ROUNDING);
  return [x, y, width, height, Math.max(angle - turns * period, -period / 2) + 0];
}
