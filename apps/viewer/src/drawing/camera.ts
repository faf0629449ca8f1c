import { WHOLE_PICTURE } from '../address.js';
import { clamp } from '../numbers.js';
import type { Size } from '../size.js';

/** It holds for a frame of any size. */
export type Camera = typeof WHOLE_PICTURE;

const MOST_ZOOM = 400;

/** A point of the scene is at `left + scale * x` and `top + scale * y` in the frame. */
export interface Placement extends Size {
  readonly scale: number;
  readonly left: number;
  readonly top: number;
}

/** No edge of the picture comes into the frame further than it must. */
export function placeScene(scene: Size, frame: Size, { zoom, x, y } = WHOLE_PICTURE): Placement {
  const scale = clamp(zoom, 1, MOST_ZOOM) * Math.min(frame.width / scene.width, frame.height / scene.height);
  const start = (room: number, length: number, middle: number) =>
    length <= room ? (room - length) / 2 : clamp(room / 2 - middle * length, room - length, 0);
  return {
    ...frame,
    scale,
    left: start(frame.width, scale * scene.width, x),
    top: start(frame.height, scale * scene.height, y),
  };
}

/** Zooms by a factor around a point of the frame, and moves the picture by pixels of the frame. */
export function moveCamera(
  camera: Camera,
  scene: Size,
  frame: Size,
  { factor = 1, around = [frame.width / 2, frame.height / 2], by = [0, 0] },
): Camera {
  const { scale, left, top } = placeScene(scene, frame, camera);
  const before = clamp(camera.zoom, 1, MOST_ZOOM);
  const zoom = clamp(before * factor, 1, MOST_ZOOM);
  if (zoom === 1) return WHOLE_PICTURE;
  const growth = zoom / before;
  const middle = (room: number, length: number, start: number, axis: number) =>
    clamp((room / 2 - by[axis] - around[axis] + (around[axis] - start) * growth) / (length * scale * growth), 0, 1);
  return { zoom, x: middle(frame.width, scene.width, left, 0), y: middle(frame.height, scene.height, top, 1) };
}

/** Puts a box in the middle, with some of its surroundings. */
export function closeUp([left, top, right, bottom]: readonly number[], { width, height }: Size): Camera {
  const share = Math.max((right - left) / width, (bottom - top) / height);
  return { zoom: clamp(1 / (4 * share), 1, 30), x: (left + right) / 2 / width, y: (top + bottom) / 2 / height };
}
