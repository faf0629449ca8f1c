// The shapes that people draw in labelling tools, as boxes, polygons and runs.
import { type Box, MasklineError, type Shape, type Size } from '@maskline/core';
import { toNumber } from '@maskline/core/plugin';
import { fillPolygons, type Polygon, polygonExtent, type Runs, runsBox, union } from '@maskline/masks';
import { readCocoAnnotation } from '@maskline/rle-io';
import { show } from '../findings.js';

/** What is drawn of an object, in continuous pixel coordinates. */
export interface Figure {
  readonly box: Box;
  /** Absent for an upright rectangle. */
  readonly shape?: Shape;
  /** Of a turned rectangle. */
  readonly corners?: readonly number[];
}

export type Warn = (code: string, message: string) => void;

/** In pixels: how far an ellipse's polygon may lie inside it. */
const CHORD_GAP = 0.02;
const [FEWEST_CHORDS, MOST_CHORDS] = [16, 1024];
/** As for a COCO polygon. */
const MAX_COORDINATE = 1e12;

/** Numbers, which may be in quotes. `what` names them in the error. */
export function readNumbers(values: readonly unknown[], code: string, what: string): number[] {
  const numbers = values.map(toNumber);
  const bad = numbers.findIndex((number) => !(Math.abs(number) <= MAX_COORDINATE));
  if (bad < 0) return numbers;
  throw new MasklineError(code, `${what} must be finite numbers, but one is ${show(values[bad])}`);
}

/** The upright rectangle around these points, in whatever order they come. */
export const rectangle = (points: Polygon): Figure => ({ box: polygonExtent([points]) });

export function turnedRectangle(corners: readonly number[]): Figure {
  return { box: polygonExtent([corners]), shape: [corners], corners };
}

/** Nothing for one of fewer than three points. */
export function polygon(points: readonly number[], warn: Warn): Figure | undefined {
  const { shape } = readCocoAnnotation({ segmentation: [points] }, { warn });
  return shape && { box: polygonExtent([points]), shape };
}

/** Turned clockwise about its centre. The box is the true ellipse's. */
export function ellipse([x, y]: readonly number[], radiusX: number, radiusY: number, degrees = 0): Figure {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  // Sines may differ in their last digit between machines, and a fingerprint must not.
  const round = (value: number): number => Math.round(value * 1e3) / 1e3;
  const [reachX, reachY] = [Math.hypot(radiusX * cos, radiusY * sin), Math.hypot(radiusX * sin, radiusY * cos)];
  const box: Box = [round(x - reachX), round(y - reachY), round(x + reachX), round(y + reachY)];
  if (radiusX === 0 || radiusY === 0) return { box: [x, y, x, y] };
  const needed = Math.PI * Math.sqrt(Math.max(Math.abs(radiusX), Math.abs(radiusY)) / (2 * CHORD_GAP));
  const chords = Math.min(Math.max(4 * Math.ceil(needed / 4), FEWEST_CHORDS), MOST_CHORDS);
  const points: number[] = [];
  for (let i = 0; i < chords; i++) {
    const angle = (2 * Math.PI * i) / chords;
    const [dx, dy] = [radiusX * Math.cos(angle), radiusY * Math.sin(angle)];
    points.push(round(x + dx * cos - dy * sin), round(y + dx * sin + dy * cos));
  }
  return { box, shape: [points] };
}

/** A mask over the whole image. An empty one has no area, and so is dropped. */
export function painted(runs: Runs): Figure {
  const box = runsBox(runs);
  return box ? { box, shape: runs } : { box: [0, 0, 0, 0] };
}

/** A mask is stored inside its own box, so it cannot be placed without the size of its image. */
export function expectSize(image: Size): Size {
  if (image.width > 0) return { width: image.width, height: image.height };
  throw new MasklineError('BAD_SIZE', "a mask needs the image's width and height, which the file does not state");
}

/** A rectangle as a part of a mask. */
export function filled(figure: Figure): Figure {
  const [left, top, right, bottom] = figure.box;
  const hasArea = right > left && bottom > top;
  return figure.shape || !hasArea
    ? figure
    : { ...figure, shape: [[left, top, right, top, right, bottom, left, bottom]] };
}

/** One object of several figures: the box around all, and the union of those with an outline. */
export function unite(all: readonly Figure[]): Figure {
  const figures = all.filter(({ box, shape }) => shape ?? (box[2] > box[0] && box[3] > box[1]));
  if (figures.length <= 1) return figures.at(0) ?? all[0];
  const box = polygonExtent(figures.map((figure) => figure.box));
  const polygons = figures.flatMap(({ shape }) => (shape && !('counts' in shape) ? shape : []));
  const masks = figures.flatMap(({ shape }) => (shape && 'counts' in shape ? shape : []));
  if (masks.length === 0) return { box, shape: polygons.length > 0 ? polygons : undefined };
  return { box, shape: masks.reduce(union, fillPolygons(polygons, masks[0])) };
}
