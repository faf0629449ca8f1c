import { type Box, type Id, MasklineError } from '@maskline/core';
import type { Anchors } from './anchors.js';
import { anchorIou, anchorsWithin, bestAnchors, candidates } from './search.js';

/** An anchor that should predict no object. */
export const BACKGROUND = -1;

/** An anchor that the loss should leave out. */
export const IGNORED = -2;

/** A sample's instance is one. */
export interface TargetBox {
  /** xyxy in canvas pixels. */
  readonly box: Box;
  readonly crowd?: boolean;
  readonly stuff?: boolean;
  /** Named in errors. */
  readonly id?: Id;
}

/** A box as a batch holds it, so that targets equal what a model would work out from the batch. */
export function float32Box({ box, id }: TargetBox): Box {
  const { fround } = Math;
  const [x1, y1, x2, y2] = [fround(box[0]), fround(box[1]), fround(box[2]), fround(box[3])];
  if (x2 > x1 && y2 > y1 && Number.isFinite(x1 + y1 + x2 + y2)) return [x1, y1, x2, y2];
  const reason = `a box must be finite xyxy with x2 > x1 and y2 > y1, but is ${box.join(', ')}`;
  throw new MasklineError('BAD_BOX', reason, { annotationId: id, actual: box, kind: 'usage' });
}

/**
 * For each anchor, the index of its instance, `BACKGROUND` or `IGNORED`. Of equal instances the first wins.
 * Crowds and stuff match nothing. Only the cells around each box are visited: there is no IoU matrix.
 */
export function matchAnchors(anchors: Anchors, instances: readonly TargetBox[]): Int32Array {
  const matches = new Int32Array(anchors.count);
  writeMatches(anchors, instances, matches);
  return matches;
}

export function writeMatches(anchors: Anchors, instances: readonly TargetBox[], matches: Int32Array): void {
  const boxes = instances.map(float32Box);
  const objects = [...instances.keys()].filter((index) => !instances[index].crowd && !instances[index].stuff);
  matches.fill(BACKGROUND);
  matchByThreshold(anchors, boxes, objects, matches);
  if (anchors.rules.bestAnchor === 'ties') matchBestTies(anchors, boxes, objects, matches);
  if (anchors.rules.bestAnchor === 'first') matchFirstBest(anchors, boxes, objects, matches);
  instances.forEach(({ crowd, stuff }, index) => crowd && !stuff && ignoreCrowd(anchors, boxes[index], matches));
}

function matchByThreshold(anchors: Anchors, boxes: Box[], objects: number[], matches: Int32Array): void {
  const positive = Math.fround(anchors.rules.positiveIou);
  const negative = Math.fround(anchors.rules.negativeIou);
  for (const object of objects) {
    const box = boxes[object];
    for (const anchor of candidates(anchors, box, negative)) {
      const iou = anchorIou(anchors.boxes, anchor, box);
      if (iou < negative) continue;
      const holder = matches[anchor];
      if (holder < 0) matches[anchor] = iou >= positive ? object : IGNORED;
      else if (iou > anchorIou(anchors.boxes, anchor, boxes[holder])) matches[anchor] = object;
    }
  }
}

/** As in torchvision's Matcher, a best anchor goes to the object that it overlaps most, which may be another. */
function matchBestTies(anchors: Anchors, boxes: Box[], objects: number[], matches: Int32Array): void {
  for (const object of objects) {
    const unmatched = bestAnchors(anchors, boxes[object]).filter((anchor) => matches[anchor] < 0);
    if (unmatched.length === 0) continue;
    const region = surrounding(anchors.boxes, unmatched);
    const rivals = objects.filter((rival) => overlap(boxes[rival], region));
    for (const anchor of unmatched) {
      const anchorBox = boxOf(anchors.boxes, anchor);
      let highest = 0;
      for (const rival of rivals) {
        if (!overlap(boxes[rival], anchorBox)) continue;
        const iou = anchorIou(anchors.boxes, anchor, boxes[rival]);
        if (iou > highest) [highest, matches[anchor]] = [iou, rival];
      }
    }
  }
}

const overlap = (a: Box, b: Box): boolean => a[0] < b[2] && a[2] > b[0] && a[1] < b[3] && a[3] > b[1];

function boxOf(boxes: Float32Array, anchor: number): Box {
  return [boxes[4 * anchor], boxes[4 * anchor + 1], boxes[4 * anchor + 2], boxes[4 * anchor + 3]];
}

function surrounding(boxes: Float32Array, anchors: readonly number[]): Box {
  const edge = (side: number, outer: (a: number, b: number) => number): number =>
    anchors.reduce((edge, anchor) => outer(edge, boxes[4 * anchor + side]), boxes[4 * anchors[0] + side]);
  return [edge(0, Math.min), edge(1, Math.min), edge(2, Math.max), edge(3, Math.max)];
}

/** As in torchvision's SSDMatcher, the later of two objects with one best anchor gets it. */
function matchFirstBest(anchors: Anchors, boxes: Box[], objects: number[], matches: Int32Array): void {
  for (const object of objects) {
    const best = bestAnchors(anchors, boxes[object]);
    if (best.length > 0) matches[best[0]] = object;
  }
}

/** Anchors inside a crowd may hold an object, and anchors that fit the whole crowd are not background either. */
function ignoreCrowd(anchors: Anchors, box: Box, matches: Int32Array): void {
  const negative = Math.fround(anchors.rules.negativeIou);
  const fitting = candidates(anchors, box, negative).filter(
    (anchor) => anchorIou(anchors.boxes, anchor, box) >= negative,
  );
  for (const anchor of fitting.concat(anchorsWithin(anchors, box, anchors.rules.crowdOverlap))) {
    if (matches[anchor] === BACKGROUND) matches[anchor] = IGNORED;
  }
}
