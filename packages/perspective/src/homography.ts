import type { Size } from '@maskline/core';

export type Point = readonly [x: number, y: number];

/** Clockwise from the top left. */
export type Corners = readonly Point[];

/** Three rows of three. It is scaled so that the last row is positive on the near side of the horizon. */
export type Homography = readonly number[];

export const cornersOf = ({ width, height }: Size): Corners => [
  [0, 0],
  [width, 0],
  [width, height],
  [0, height],
];

/** The map that takes a rectangle's corners to these. */
export function rectangleTo([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]: Corners, { width, height }: Size): Homography {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const turn = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (skewX * (y3 - y2) - (x3 - x2) * skewY) / turn;
  const h = ((x1 - x2) * skewY - skewX * (y1 - y2)) / turn;
  const fromUnitSquare = [x1 - x0 + g * x1, x3 - x0 + h * x3, x0, y1 - y0 + g * y1, y3 - y0 + h * y3, y0, g, h, 1];
  return beforeScaling(fromUnitSquare, 1 / width, 1 / height);
}

/** The map that first scales a point, and then moves it by `m`. */
export function beforeScaling(m: Homography, x: number, y: number): Homography {
  return m.map((value, index) => value * [x, y, 1][index % 3]);
}

/** For a map that mirrors nothing: its determinant is positive, so the adjugate will do. */
export function inverse([a, b, c, d, e, f, g, h, i]: Homography): Homography {
  return [
    ...[e * i - f * h, c * h - b * i, b * f - c * e],
    ...[f * g - d * i, a * i - c * g, c * d - a * f],
    ...[d * h - e * g, b * g - a * h, a * e - b * d],
  ];
}

/** NaN beyond the horizon. */
export function project(m: Homography, x: number, y: number): Point {
  const depth = m[6] * x + m[7] * y + m[8];
  const scale = depth > 0 ? 1 / depth : NaN;
  return [(m[0] * x + m[1] * y + m[2]) * scale, (m[3] * x + m[4] * y + m[5]) * scale];
}
