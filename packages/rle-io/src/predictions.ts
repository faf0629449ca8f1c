import { type BatchFormat, type Id, type Matrix, MasklineError, type Size } from '@maskline/core';
import type { Runs } from '@maskline/masks';
import { isList } from './values.js';

/** The part of a batch that places its images. A batch is one, also after `release()`, and so is a JSON copy. */
export interface BatchGeometry {
  readonly imageIds: readonly Id[];
  readonly sizes: { readonly data: ArrayLike<number> };
  readonly sourceSizes: { readonly data: ArrayLike<number> };
  readonly toCanvas: { readonly data: ArrayLike<number> };
  readonly tileWindows?: { readonly data: ArrayLike<number> };
  readonly format: Pick<BatchFormat, 'canvas' | 'boxes' | 'labels'>;
}

interface MaskGrid {
  /** What each mask covers: the batch's canvas (the default), the image without padding, or its own box. */
  readonly over?: 'canvas' | 'image' | 'box';
  /** Canvas pixels for each mask pixel, so that a side is `ceil(side / stride)`. Default 1. Not for `box`. */
  readonly stride?: number;
}

export interface DenseMasks extends MaskGrid {
  /** A Uint8Array is binary, with any value but 0 as foreground. Anything else holds probabilities. */
  readonly data: ArrayLike<number>;
  /** [N,H,W] or [N,1,H,W]. */
  readonly dims: readonly number[];
}

export interface RunMasks extends MaskGrid {
  readonly runs: readonly Runs[];
}

/** A model's N detections in one image, in the batch's coordinates. */
export interface Prediction {
  /** [N,4] */
  readonly boxes: ArrayLike<number>;
  /** [N] */
  readonly scores: ArrayLike<number>;
  /** [N] */
  readonly labels: ArrayLike<number | bigint>;
  readonly masks?: DenseMasks | RunMasks;
  /** [N,K,3]: x and y in continuous canvas coordinates, and a score. */
  readonly keypoints?: ArrayLike<number>;
}

/** The detections of a model of rotated boxes. Without `boxes`, each gets the upright box around its rotated one. */
export interface RotatedPrediction extends Omit<Prediction, 'boxes'>, Partial<Pick<Prediction, 'boxes'>> {
  /** [N,5]: centre x and y, width and height in canvas pixels, and any angle in radians from the x towards the y axis. */
  readonly rotatedBoxes: ArrayLike<number>;
}

/** Where one image of a batch lies. */
export interface Frame {
  readonly canvas: Size;
  /** Inside the canvas, at its top left. */
  readonly size: Size;
  readonly sourceSize: Size;
  /** From the canvas to the source. */
  readonly toSource: Matrix;
}

/** Without a `stage`, the function that the user called adds its own, with `locateError`. */
export function badPrediction(what: string, expected: unknown, actual: unknown, stage?: string): MasklineError {
  const reason = `${what} must be ${String(expected)}, but is ${String(actual)}`;
  return new MasklineError('BAD_PREDICTION', reason, { stage, expected, actual, kind: 'usage' });
}

/** Expects a flat list with `columns` numbers for each of `count` detections. */
export function expectRows(name: string, list: unknown, count: number, columns: number): void {
  if (!isList(list)) throw badPrediction(name, 'a flat list of numbers', typeof list);
  if (list.length !== count * columns) throw badPrediction(`the length of ${name}`, count * columns, list.length);
}

/** The number of detections, once their scores are found sound. */
export function countScores(scores: ArrayLike<number>): number {
  expectRows('scores', scores, scores?.length, 1);
  expectFinite('scores', scores);
  return scores.length;
}

export function expectFinite(name: string, values: ArrayLike<number>): void {
  for (let index = 0; index < values.length; index++) {
    if (!Number.isFinite(values[index])) throw badPrediction(`${name}[${index}]`, 'a finite number', values[index]);
  }
}
