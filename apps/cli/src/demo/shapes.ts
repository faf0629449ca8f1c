// The things in the demo's pictures. Each is drawn about the origin and reaches about 1 from it.

export interface DemoShape {
  readonly name: string;
  /** Polygons as x, y pairs. The object is their union. */
  readonly parts: readonly (readonly number[])[];
  readonly hole?: readonly number[];
  /** SVG drawn on top, inside the outline. */
  readonly detail?: string;
  readonly keypoints?: Readonly<Record<string, readonly [number, number]>>;
  /** Pairs of keypoints, counted from 1 as COCO does. */
  readonly skeleton?: readonly (readonly [number, number])[];
  /** The most that it is turned either way, in degrees. */
  readonly tilt: number;
}

/** A closed curve whose distance from its centre depends on the angle. */
function around(vertices: number, radius: (angle: number, vertex: number) => number, x = 0, y = 0): number[] {
  return Array.from({ length: vertices }, (_, vertex) => {
    const angle = (2 * Math.PI * vertex) / vertices;
    return [x + radius(angle, vertex) * Math.sin(angle), y - radius(angle, vertex) * Math.cos(angle)];
  }).flat();
}

const dot = (x: number, y: number, radius: number, color: string): string =>
  `<circle cx="${x}" cy="${y}" r="${radius}" fill="${color}"/>`;

const star: DemoShape = { name: 'star', parts: [around(10, (_, vertex) => (vertex % 2 ? 0.45 : 1))], tilt: 36 };

const ring: DemoShape = { name: 'ring', parts: [around(40, () => 0.85)], hole: around(32, () => 0.45), tilt: 0 };

const flower: DemoShape = {
  name: 'flower',
  parts: [around(72, (angle) => 0.5 + 0.42 * Math.abs(Math.cos(3 * angle)))],
  detail: dot(0, 0, 0.25, '#fff3c4'),
  tilt: 30,
};

const fish: DemoShape = {
  name: 'fish',
  parts: [
    around(32, () => 0.72, 0.25).map((value, i) => (i % 2 ? value * 0.62 : value)),
    [-0.3, 0, -1, -0.45, -0.85, 0, -1, 0.45],
  ],
  detail: dot(0.62, -0.1, 0.1, '#fff') + dot(0.64, -0.1, 0.05, '#223'),
  tilt: 25,
};

/** Its hull and sails do not touch, so its mask has three parts. */
const boat: DemoShape = {
  name: 'boat',
  parts: [
    [-0.95, 0.45, 0.95, 0.45, 0.6, 0.85, -0.65, 0.85],
    [0.05, -1, 0.8, 0.33, 0.05, 0.33],
    [-0.07, -0.65, -0.07, 0.33, -0.7, 0.33],
  ],
  tilt: 10,
};

/** Faces the viewer and waves its left hand, so a wrong mirror is easy to see. */
const figure: DemoShape = {
  name: 'figure',
  parts: [
    around(24, () => 0.28, 0, -0.7),
    [-0.25, -0.45, 0.25, -0.45, 0.28, 0.3, -0.28, 0.3],
    [0.15, -0.42, 0.72, -0.85, 0.86, -0.67, 0.2, -0.13],
    [-0.2, -0.44, -0.82, 0.02, -0.68, 0.2, -0.2, -0.14],
    [0.28, 0.25, 0.52, 0.92, 0.26, 1, -0.02, 0.25],
    [-0.28, 0.25, -0.52, 0.92, -0.26, 1, 0.02, 0.25],
  ],
  detail: dot(-0.1, -0.75, 0.04, '#223') + dot(0.1, -0.75, 0.04, '#223'),
  keypoints: {
    head: [0, -0.66],
    chest: [0, -0.27],
    hips: [0, 0.18],
    left_hand: [0.7, -0.69],
    right_hand: [-0.66, 0.04],
    left_foot: [0.35, 0.86],
    right_foot: [-0.35, 0.86],
  },
  skeleton: [
    [1, 2],
    [2, 3],
    [2, 4],
    [2, 5],
    [3, 6],
    [3, 7],
  ],
  tilt: 15,
};

export const PEBBLE: DemoShape = {
  name: 'pebble',
  parts: [around(9, (angle) => 0.9 + 0.1 * Math.cos(2 * angle))],
  tilt: 90,
};

export const LARGE_SHAPES = [figure, star, fish, ring, boat, flower];

export const SHAPES = [...LARGE_SHAPES, PEBBLE];
