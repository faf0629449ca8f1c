import type { Random, Size } from '@maskline/core';
import {
  beforeScaling,
  type Corners,
  cornersOf,
  type Homography,
  inverse,
  project,
  rectangleTo,
} from './homography.js';

/** A corner's way inwards wraps round at this share of a side, which keeps the four of them convex. */
const FARTHEST = 0.32;

/** Near the horizon, the whole image would need a canvas without end. */
const MOST_GROWTH = 8;

export interface View {
  /** From the new canvas to the sample. */
  readonly toSample: Homography;
  readonly size: Size;
}

/** Moves each corner inwards, along each axis by the size of a normal draw. `scale` is its deviation, in sides. */
export function drawCorners(size: Size, scale: number, random: Random): Corners {
  const inwards = (edge: number, side: number): number => {
    const normal = Math.sqrt(-2 * Math.log(1 - random.between(0, 1))) * Math.cos(random.between(0, 2 * Math.PI));
    return Math.abs(edge - side * (Math.abs(scale * normal) % FARTHEST));
  };
  return cornersOf(size).map(([x, y]) => [inwards(x, size.width), inwards(y, size.height)]);
}

/** Albumentations' framing of these corners. Nothing if the whole image is to fit, and cannot. */
export function viewOf(corners: Corners, from: Size, keepSize: boolean, fitOutput: boolean): View | undefined {
  const toSample = rectangleTo(corners, from);
  const view = fitOutput ? wholeImage(toSample, from) : { toSample, size: longerSides(corners) };
  if (!view || !keepSize) return view;
  const { width, height } = from;
  const stretched = beforeScaling(view.toSample, view.size.width / width, view.size.height / height);
  return { toSample: stretched, size: { width, height } };
}

function longerSides(corners: Corners): Size {
  const side = (a: number, b: number): number =>
    Math.hypot(corners[a][0] - corners[b][0], corners[a][1] - corners[b][1]);
  const whole = (one: number, other: number): number => Math.floor(Math.max(one, other, 1));
  return { width: whole(side(0, 1), side(3, 2)), height: whole(side(0, 3), side(1, 2)) };
}

/** The image's own corners land on whole pixels, and touch the canvas's edges. */
function wholeImage(toSample: Homography, from: Size): View | undefined {
  const toCanvas = inverse(toSample);
  const moved = cornersOf(from).map(([x, y]) => project(toCanvas, x, y));
  const [left, top] = [0, 1].map((axis) => Math.min(...moved.map((corner) => corner[axis])));
  const corners: Corners = moved.map(([x, y]) => [Math.round(x - left), Math.round(y - top)]);
  const [width, height] = [0, 1].map((axis) => Math.max(...corners.map((corner) => corner[axis])));
  if (!(width <= MOST_GROWTH * from.width && height <= MOST_GROWTH * from.height && isConvex(corners)))
    return undefined;
  return { toSample: inverse(rectangleTo(corners, from)), size: { width, height } };
}

/** Rounding can fold the corners of an image of a few pixels. */
function isConvex(corners: Corners): boolean {
  return corners.every(([x, y], index) => {
    const [next, previous] = [corners[(index + 1) % 4], corners[(index + 3) % 4]];
    return (next[0] - x) * (previous[1] - y) > (next[1] - y) * (previous[0] - x);
  });
}
