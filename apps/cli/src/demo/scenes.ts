import {
  chain,
  createRandom,
  type Matrix,
  type Random,
  rotation,
  scaling,
  type Size,
  translation,
} from '@maskline/core';
import { type DemoShape, LARGE_SHAPES, PEBBLE } from './shapes.js';

/** One annotation. A crowd has its shape in several places. */
export interface Thing {
  readonly shape: DemoShape;
  readonly places: readonly Matrix[];
  readonly color: string;
}

export interface Scene extends Size {
  readonly id: number;
  /** From back to front. */
  readonly things: readonly Thing[];
}

const SCENE_COUNT = 24;
const SIZES = [
  [640, 480],
  [800, 544],
  [480, 640],
  [608, 480],
  [608, 448],
  [500, 375],
  [427, 640],
  [512, 512],
];
const COLORS = ['#e4572e', '#f3a712', '#2e86ab', '#8e5ea2', '#1b998b', '#ef6f9c', '#3d5a98'];
const PEBBLE_COLORS = ['#7d7461', '#5f6b73', '#9c8f7a', '#6e5f57'];

const EMPTY_SCENE = 22;
const PEBBLE_SCENE = 24;
const CROWD_SCENES = [2, 13];

/** The same scenes on every call. */
export function createScenes(): Scene[] {
  return Array.from({ length: SCENE_COUNT }, (_, index) => {
    const id = index + 1;
    const [width, height] = SIZES[index % SIZES.length];
    return { id, width, height, things: thingsOf(id, { width, height }, createRandom('demo', id)) };
  });
}

function thingsOf(id: number, size: Size, random: Random): Thing[] {
  if (id === EMPTY_SCENE) return [];
  if (id === PEBBLE_SCENE) return pebbleGrid(size, random);
  return [...(CROWD_SCENES.includes(id) ? [pebbleCrowd(size, random)] : []), ...largeThings(size, random)];
}

const placeAt = ({ tilt }: DemoShape, x: number, y: number, radius: number, random: Random): Matrix =>
  chain(scaling(radius), rotation(random.between(-tilt, tilt)), translation(x, y));

/** At most one in each cell of a grid, so that they overlap a little and never hide each other. */
function largeThings({ width, height }: Size, random: Random): Thing[] {
  const [columns, rows] = width >= height ? [3, 2] : [2, 3];
  const cells = random.shuffle(LARGE_SHAPES.keys());
  const colors = random.shuffle(COLORS);
  const shapes = random.shuffle(LARGE_SHAPES).slice(0, random.integer(3, 6));
  return shapes.map((shape, i) => {
    const x = 0.06 + (0.88 * ((cells[i] % columns) + random.between(0.35, 0.65))) / columns;
    const y = 0.06 + (0.88 * (Math.floor(cells[i] / columns) + random.between(0.35, 0.65))) / rows;
    const radius = Math.min(width, height) * random.between(0.14, 0.24);
    return { shape, places: [placeAt(shape, x * width, y * height, radius, random)], color: colors[i] };
  });
}

function pebbleCrowd({ width, height }: Size, random: Random): Thing {
  const places = Array.from({ length: 60 }, () =>
    placeAt(PEBBLE, width * random.between(0.1, 0.6), height * random.between(0.87, 0.97), 9, random),
  );
  return { shape: PEBBLE, places, color: PEBBLE_COLORS[0] };
}

/** 529 instances: some loaders fail past 512. */
function pebbleGrid({ width, height }: Size, random: Random): Thing[] {
  const side = 23;
  return Array.from({ length: side * side }, (_, i) => {
    const x = (((i % side) + random.between(0.4, 0.6)) * width) / side;
    const y = ((Math.floor(i / side) + random.between(0.4, 0.6)) * height) / side;
    const places = [placeAt(PEBBLE, x, y, random.between(5, 8.5), random)];
    return { shape: PEBBLE, places, color: random.pick(PEBBLE_COLORS) };
  });
}
