import { type Box, createRandom, createSample, type InstanceInput, type Random, type Sample } from '@maskline/core';
import { fromBitmap } from '@maskline/masks';

// A scene's pixels say where they came from. Red and green are ramps in x and y, which bilinear filters preserve.
// Blue holds the scene's number, and is a little higher where an object is painted.
const LEVELS_PER_PIXEL = 4;
const BLUE_PER_SCENE = 10;
const PAINT = 8;

/** Padding must be this, which no scene holds. */
export const PADDING = [0, 0, 255] as const;

export const KEYPOINT_MIRROR = [0, 2, 1];

export interface PaintedObject extends InstanceInput {
  readonly id: number;
  readonly keypoints: number[];
  /** The true shape, in source coordinates. */
  readonly holds: (x: number, y: number) => boolean;
}

export interface Scene {
  readonly number: number;
  readonly sample: Sample;
  readonly objects: readonly PaintedObject[];
}

/** What the pixel at this offset of an RGB image says about itself. `paint` is from 0 to 1. */
export function readPixel(rgb: ArrayLike<number>, offset: number) {
  const blue = rgb[offset + 2];
  const [x, y] = [rgb[offset] / LEVELS_PER_PIXEL, rgb[offset + 1] / LEVELS_PER_PIXEL];
  return { x, y, scene: Math.floor(blue / BLUE_PER_SCENE), paint: (blue % BLUE_PER_SCENE) / PAINT };
}

/** Up to four objects, one in each quarter. Scenes are numbered from 0 to 24. */
export function paintScene(seed: number, number: number): Scene {
  const random = createRandom(seed, number);
  const [width, height] = [2 * random.integer(22, 31), 2 * random.integer(22, 30) + 1];
  const quarters = random.chance(0.1) ? [] : [0, 1, 2, 3];
  const objects = quarters.map((quarter) => {
    const [left, top] = [(quarter % 2) * (width / 2), (quarter >> 1) * (height >> 1)];
    const box: Box = [left + 2, top + 2, left + width / 2 - random.integer(2, 4), top + (height >> 1) - 2];
    return paintObject(10 * number + quarter, box, width, height, random);
  });
  const data = new Uint8Array(width * height * 3);
  forEachCenter(width, height, (x, y, pixel) => {
    const paint = objects.some(({ holds }) => holds(x, y)) ? PAINT : 0;
    data.set([x * LEVELS_PER_PIXEL, y * LEVELS_PER_PIXEL, number * BLUE_PER_SCENE + paint], 3 * pixel);
  });
  const picture = { kind: 'raw', width, height, data } as const;
  return { number, objects, sample: createSample({ picture, imageId: number, instances: objects, keypointCount: 3 }) };
}

export function forEachCenter(width: number, height: number, visit: (x: number, y: number, pixel: number) => void) {
  for (let pixel = 0; pixel < width * height; pixel++) {
    visit((pixel % width) + 0.5, Math.floor(pixel / width) + 0.5, pixel);
  }
}

const within = (box: Box, x: number, y: number) => x >= box[0] && x < box[2] && y >= box[1] && y < box[3];

const corners = ([x1, y1, x2, y2]: Box) => [x1, y1, x2, y1, x2, y2, x1, y2];

function paintObject(id: number, box: Box, width: number, height: number, random: Random): PaintedObject {
  const [x1, y1, x2, y2] = box;
  const keypoints = [x1 + 8.25, y1 + 2.5, 2, x1 + 2.5, y1 + 3.75, 2, x1 + 3, y2 - 6.5, 2];
  const common = { id, label: id % 7, box, keypoints, keypointMirror: KEYPOINT_MIRROR };
  const asRuns = (holds: PaintedObject['holds']) => {
    const bitmap = new Uint8Array(width * height);
    forEachCenter(width, height, (x, y, pixel) => (bitmap[pixel] = Number(holds(x, y))));
    return { holds, shape: fromBitmap(bitmap, { width, height }) };
  };
  const hole: Box = [x1 + 6, y1 + 5, x2 - 4, y2 - 5];
  const ring = (x: number, y: number) => within(box, x, y) && !within(hole, x, y);
  const parts: Box[] = [
    [x1, y1, x2, y1 + 6],
    [x1, y2 - 8, x1 + 7, y2],
    [x2 - 5, y2 - 5, x2, y2],
  ];
  const anyPart = (x: number, y: number) => parts.some((part) => within(part, x, y));
  const triangle = (x: number, y: number) => within(box, x, y) && (x - x1) / (x2 - x1) + (y - y1) / (y2 - y1) < 1;
  const forms = [
    () => asRuns(ring),
    () => ({ ...asRuns(anyPart), crowd: true }),
    () => ({ holds: anyPart, shape: parts.map(corners) }),
    () => ({ holds: triangle, shape: [[x1, y1, x2, y1, x1, y2]] }),
    () => ({ holds: (x: number, y: number) => within(box, x, y) }),
  ];
  return { ...common, ...random.pick(forms)() };
}
