// Coordinates are continuous: pixel i covers [i, i + 1), and y points down.

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** `[x1, y1, x2, y2]`. */
export type Box = readonly [number, number, number, number];

/** An affine map, row by row: x' = m[0] x + m[1] y + m[2], and y' = m[3] x + m[4] y + m[5]. */
export type Matrix = readonly [number, number, number, number, number, number];

export const IDENTITY: Matrix = [1, 0, 0, 0, 1, 0];

export const translation = (x: number, y: number): Matrix => [1, 0, x, 0, 1, y];

export const scaling = (x: number, y: number = x): Matrix => [x, 0, 0, 0, y, 0];

/** Mirrors left to right within a width. */
export const mirrorX = (width: number): Matrix => [-1, 0, width, 0, 1, 0];

/** Mirrors top to bottom within a height. */
export const mirrorY = (height: number): Matrix => [1, 0, 0, 0, -1, height];

/** Turns about the origin, anticlockwise as seen on screen. Quarter turns are exact. */
export function rotation(degrees: number): Matrix {
  const radians = (degrees * Math.PI) / 180;
  const exact = (value: number): number => (degrees % 90 === 0 ? Math.round(value) + 0 : value);
  const cos = exact(Math.cos(radians));
  const sin = exact(Math.sin(radians));
  return [cos, sin, 0, 0 - sin, cos, 0];
}

/** The map that applies its arguments from left to right. */
export function chain(...steps: readonly Matrix[]): Matrix {
  return steps.reduce(
    (a, b) => [
      b[0] * a[0] + b[1] * a[3] + 0,
      b[0] * a[1] + b[1] * a[4] + 0,
      b[0] * a[2] + b[1] * a[5] + b[2],
      b[3] * a[0] + b[4] * a[3] + 0,
      b[3] * a[1] + b[4] * a[4] + 0,
      b[3] * a[2] + b[4] * a[5] + b[5],
    ],
    IDENTITY,
  );
}

export const determinant = (m: Matrix): number => m[0] * m[4] - m[1] * m[3];

export function invert(m: Matrix): Matrix {
  const d = determinant(m);
  return [m[4] / d, -m[1] / d, (m[1] * m[5] - m[4] * m[2]) / d, -m[3] / d, m[0] / d, (m[3] * m[2] - m[0] * m[5]) / d];
}

export const movePoint = (m: Matrix, x: number, y: number): [number, number] => [
  m[0] * x + m[1] * y + m[2],
  m[3] * x + m[4] * y + m[5],
];

// Boxes are unpacked by key below. `[x1, y1, x2, y2]` would run an iterator, which is slow until V8 has optimised it,
// and slow to optimise.

/** The upright box around the moved corners. */
export function moveBox(m: Matrix, { 0: x1, 1: y1, 2: x2, 3: y2 }: Box): Box {
  const { min, max } = Math;
  return [
    min(m[0] * x1, m[0] * x2) + min(m[1] * y1, m[1] * y2) + m[2],
    min(m[3] * x1, m[3] * x2) + min(m[4] * y1, m[4] * y2) + m[5],
    max(m[0] * x1, m[0] * x2) + max(m[1] * y1, m[1] * y2) + m[2],
    max(m[3] * x1, m[3] * x2) + max(m[4] * y1, m[4] * y2) + m[5],
  ];
}

const within = (value: number, limit: number): number => Math.min(Math.max(value, 0), limit);

export function clipBox({ 0: x1, 1: y1, 2: x2, 3: y2 }: Box, { width, height }: Size): Box {
  return [within(x1, width), within(y1, height), within(x2, width), within(y2, height)];
}

export const boxArea = ({ 0: x1, 1: y1, 2: x2, 3: y2 }: Box): number => Math.max(x2 - x1, 0) * Math.max(y2 - y1, 0);

/** Thinner than this, a box is rounding error left at a crop's edge. */
const THINNEST_BOX = 1e-3;

/** Whether a box keeps a positive width and height as float32. */
export function hasExtent({ 0: x1, 1: y1, 2: x2, 3: y2 }: Box): boolean {
  return Math.fround(x2) - Math.fround(x1) >= THINNEST_BOX && Math.fround(y2) - Math.fround(y1) >= THINNEST_BOX;
}
