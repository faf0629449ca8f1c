import { badOption, expectBetween, expectInteger, expectNoOtherOptions } from '@maskline/core/plugin';
import { expectOneOf, optionsOf } from '@maskline/core/plugin';
import type { RotatedPrediction } from '@maskline/rle-io';
import { countScores, expectFinite, expectRows } from '@maskline/rle-io/engine';
import { BoxGrid } from './box-grid.js';
import { located } from './located.js';
import { boxShapes, maskShapes, rotatedShapes, type Shapes } from './nms-shapes.js';
import { byFallingScore } from './score-order.js';

const STAGE = 'nms';

/** A prediction with xyxy boxes. It needs only its scores and what is compared. */
export type NmsInput = Pick<RotatedPrediction, 'scores'> & Partial<RotatedPrediction>;

export interface NmsOptions {
  /** A detection goes if its IoU with a better one that stays is above this. Default 0.5. */
  readonly iou?: number;
  /** What is compared. Default: `rotatedBoxes` if there are any, or else `boxes`, or else `masks`. */
  readonly on?: 'boxes' | 'rotatedBoxes' | 'masks';
  /** Whether only detections of one label suppress each other. Default: true if there are labels. */
  readonly byClass?: boolean;
  /** Detections that score below this go first. */
  readonly minScore?: number;
  /** The most detections to keep. */
  readonly limit?: number;
}

/** Non-maximum suppression. Gives the indices of the detections that stay, best first; of equals, the earlier. */
export function nms(detections: NmsInput, options: NmsOptions = {}): number[] {
  if (typeof detections !== 'object' || detections === null || !('scores' in detections)) {
    throw badOption(STAGE, 'detections', 'an object such as { boxes, scores, labels }', typeof detections);
  }
  const { scores, labels } = detections;
  const { iou = 0.5, on = usualShape(detections), byClass = Boolean(labels), ...others } = optionsOf(STAGE, options);
  const { minScore, limit, ...unknown } = others;
  expectNoOtherOptions(STAGE, unknown);
  expectBetween(STAGE, 'iou', iou, 0, 1);
  expectOneOf(STAGE, 'on', on, ['boxes', 'rotatedBoxes', 'masks']);
  expectOneOf(STAGE, 'byClass', byClass, [true, false]);
  if (minScore !== undefined) expectBetween(STAGE, 'minScore', minScore, -Infinity, Infinity);
  if (limit !== undefined) expectInteger(STAGE, 'limit', limit, 0);

  return located({ stage: STAGE }, () => {
    const count = countScores(scores);
    const shapes = shapesOf(detections, on, count);
    const classes = byClass ? readLabels(labels!, count) : new Float64Array(count);
    const suppresses = (a: number, b: number): boolean => classes[a] === classes[b] && shapes.iou(a, b) > iou;
    const order = byFallingScore(scores, minScore ?? -Infinity);
    const staying = new BoxGrid(shapes.extents);
    const kept: number[] = [];
    for (let at = 0; at < order.length && kept.length !== limit; at++) {
      if (staying.some(order[at], suppresses)) continue;
      staying.add(order[at]);
      kept.push(order[at]);
    }
    return kept;
  });
}

function usualShape({ rotatedBoxes, boxes, masks }: NmsInput): NmsOptions['on'] {
  if (rotatedBoxes) return 'rotatedBoxes';
  return masks && !boxes ? 'masks' : 'boxes';
}

function shapesOf({ boxes, rotatedBoxes, masks }: NmsInput, on: NmsOptions['on'], count: number): Shapes {
  if (on === 'rotatedBoxes') return rotatedShapes(rotatedBoxes!, count);
  return on === 'masks' ? maskShapes(masks!, count) : boxShapes(boxes!, count);
}

function readLabels(labels: ArrayLike<number | bigint>, count: number): Float64Array {
  expectRows('labels', labels, count, 1);
  const numbers = new Float64Array(count);
  for (let index = 0; index < count; index++) numbers[index] = Number(labels[index]);
  expectFinite('labels', numbers);
  return numbers;
}
