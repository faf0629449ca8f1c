/** A canvas in whole pixels. */
export interface Size {
  readonly width: number;
  readonly height: number;
}

/**
 * A mask as COCO's run lengths: column by column, background first. Only the first run may be 0, and the runs sum to
 * `width * height`, which is below 2^31. Make one from outside data with `createRuns`.
 */
export interface Runs extends Size {
  readonly counts: Int32Array;
}

/** Vertices as flat x, y pairs. Coordinates are continuous: pixel `i` covers `[i, i + 1)`. */
export type Polygon = ArrayLike<number>;

/** A connected region. On screen its outer loop runs clockwise, and its holes the other way. */
export interface Contour {
  readonly outer: number[];
  readonly holes: number[][];
}

/** An affine map of continuous coordinates: `x' = m0 x + m1 y + m2` and `y' = m3 x + m4 y + m5`. */
export type Matrix = readonly [number, number, number, number, number, number];

/** Left, top, right and bottom edges in continuous coordinates. */
export type Box = readonly [number, number, number, number];

/**
 * Centre x and y, width, height and angle. Width is the long side. The angle is in radians, from the x axis towards the
 * y axis, in `[-pi/2, pi/2)`.
 */
export type RotatedBox = readonly [number, number, number, number, number];
