import { type Box, MasklineError, type Size } from '@maskline/core';
import { toNumber } from '@maskline/core/plugin';
import { polygonExtent } from '@maskline/masks';
import { readSegmentation } from '@maskline/rle-io';
import { show } from '../findings.js';
import type { AnnotationRecord } from '../store/records.js';
import type { KeypointShape } from './layout.js';
import { plainNumbers } from './plain-numbers.js';

/** Objects may hang over the edge, but a value beyond this is in pixels, or is no coordinate. */
const MAX_OVERHANG = 0.5;

export interface YoloLine extends Pick<AnnotationRecord, 'box' | 'shape' | 'keypoints'> {
  readonly classIndex: number;
  /** For a polygon: whether it would make sense as a box with points too. */
  readonly mayBePose?: boolean;
}

const badLine = (reason: string): MasklineError => new MasklineError('BAD_LABEL_LINE', reason);

/** Reads a class with a box, a box and keypoints, or a polygon. */
export function readYoloLine(line: string, size: Size, keypointShape?: KeypointShape): YoloLine {
  const values = plainNumbers(line) ?? line.split(/\s+/).map(readNumber);
  const classIndex = values.shift()!;
  if (!Number.isInteger(classIndex) || classIndex < 0) {
    throw badLine(`the class must be a whole number from 0, but is ${classIndex}`);
  }
  if (values.length === 4) return { classIndex, box: readBox(values, size) };
  if (keypointShape) {
    const expected = 4 + keypointShape.count * keypointShape.values;
    if (values.length !== expected) {
      throw badLine(`kpt_shape asks for ${expected} numbers after the class, but there are ${values.length}`);
    }
    const keypoints = readKeypoints(values.slice(4), keypointShape, size);
    return { classIndex, box: readBox(values.slice(0, 4), size), keypoints };
  }
  if (values.length < 6 || values.length % 2 === 1) {
    const hint = values.length === 5 ? '; a fifth is the score of a prediction' : '; poses need kpt_shape in data.yaml';
    const rule = 'the class must be followed by 4 numbers for a box, or by 3 or more x, y pairs';
    throw badLine(`${rule}, but there are ${values.length}${values.length > 4 ? hint : ''}`);
  }
  if (
    values.length % 3 === 1 &&
    values.every((value, i) => i < 4 || i % 3 !== 0 || [0, 1, 2].includes(value)) &&
    values.includes(2)
  ) {
    throw badLine('the line looks like a pose, with a visibility after each point; poses need kpt_shape in data.yaml');
  }
  const parts = [toPixels(values, size)];
  return { classIndex, box: polygonExtent(parts), shape: readSegmentation(parts, size), mayBePose: mayBePose(values) };
}

/** Whether the first four numbers make a box in the image that holds every point after them. */
function mayBePose(values: readonly number[]): boolean {
  const [x, y, width, height] = values;
  const isNear = (offset: number, side: number): boolean => Math.abs(offset) <= side / 2 + 0.02;
  if (!isNear(x - 0.5, 1 - width) || !isNear(y - 0.5, 1 - height)) return false;
  // The diagonals of an oriented box halve each other.
  const isOrientedBox =
    values.length === 8 && [0, 1].every((i) => isNear(values[i] + values[i + 4] - values[i + 2] - values[i + 6], 0));
  for (let i = 4; i < values.length; i += 2) {
    const isUnlabelled = values[i] <= 0 && values[i + 1] <= 0;
    if (!isUnlabelled && !(isNear(values[i] - x, width) && isNear(values[i + 1] - y, height))) return false;
  }
  return !isOrientedBox;
}

function readNumber(word: string): number {
  const number = toNumber(word);
  if (Number.isFinite(number)) return number;
  const hint = /[,;]/.test(word) ? '; separate numbers with spaces, and write decimals with a point' : '';
  throw badLine(`${show(word)} is not a number${hint}`);
}

function toPixels(fractions: readonly number[], { width, height }: Size): number[] {
  return fractions.map((fraction, i) => {
    if (fraction >= -MAX_OVERHANG && fraction <= 1 + MAX_OVERHANG) return fraction * (i % 2 === 0 ? width : height);
    throw badLine(`coordinates must be fractions of the image from 0 to 1, not pixels, but one is ${fraction}`);
  });
}

function readBox(values: readonly number[], size: Size): Box {
  const [x, y, width, height] = toPixels(values, size);
  return [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
}

/** Without a visibility, a point that is not labelled is written as 0, 0 or as negative. */
function readKeypoints(numbers: readonly number[], { count, values }: KeypointShape, size: Size): number[] {
  return Array.from({ length: count }, (_, point) => {
    const [x, y, stated] = numbers.slice(point * values, (point + 1) * values);
    const visibility = values === 3 ? stated : x < 0 || y < 0 || (x === 0 && y === 0) ? 0 : 2;
    return visibility > 0 ? [...toPixels([x, y], size), visibility] : [0, 0, 0];
  }).flat();
}
