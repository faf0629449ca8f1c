import { MasklineError } from '@maskline/core';
import type { Anchors } from './anchors.js';
import { float32Box, type TargetBox } from './matching.js';

/** Where the x and the y offset stand among an anchor's deltas. Each one's size stands two further on. */
const positionsOf = ({ rules }: Anchors): number[] => (rules.deltaOrder === 'xywh' ? [0, 1] : [1, 0]);

function mismatch(reason: string, expected: number, actual: number): MasklineError {
  const advice = 'make the anchors for the same canvas and options';
  return new MasklineError('SIZE_MISMATCH', `${reason}; ${advice}`, { expected, actual, kind: 'usage' });
}

/**
 * [count,4]: for each matched anchor, its instance's offset in anchor sides and the logarithms of the size ratios,
 * ordered and weighted by the anchors' convention. Other anchors get zeros.
 */
export function encodeBoxes(anchors: Anchors, instances: readonly TargetBox[], matches: Int32Array): Float32Array {
  if (matches.length !== anchors.count) {
    throw mismatch(`there are ${anchors.count} anchors, but ${matches.length} matches`, anchors.count, matches.length);
  }
  const last = matches.reduce((most, match) => Math.max(most, match), -1);
  if (last >= instances.length) {
    const reason = `a match names instance ${last}, but there are ${instances.length}; pass the list that was matched`;
    throw new MasklineError('SIZE_MISMATCH', reason, { expected: last + 1, actual: instances.length, kind: 'usage' });
  }
  const deltas = new Float32Array(4 * anchors.count);
  writeDeltas(anchors, instances, matches, deltas);
  return deltas;
}

/** Writes the matched anchors' rows only. */
export function writeDeltas(
  anchors: Anchors,
  instances: readonly TargetBox[],
  matches: Int32Array,
  deltas: Float32Array,
): void {
  const { boxes, rules } = anchors;
  const positions = positionsOf(anchors);
  const targets = instances.map(float32Box);
  for (let anchor = 0; anchor < matches.length; anchor++) {
    if (matches[anchor] < 0) continue;
    const box = targets[matches[anchor]];
    for (let axis = 0; axis < 2; axis++) {
      const start = boxes[4 * anchor + axis];
      const end = boxes[4 * anchor + axis + 2];
      const offset = (box[axis] + box[axis + 2] - start - end) / 2 / (end - start);
      const logRatio = Math.log((box[axis + 2] - box[axis]) / (end - start));
      const position = positions[axis];
      deltas[4 * anchor + position] = offset * rules.weights[position];
      deltas[4 * anchor + position + 2] = logRatio * rules.weights[position + 2];
    }
  }
}

/** Turns the deltas of one image, [count,4], or of a batch, [B,count,4], into xyxy boxes on the canvas, unclipped. */
export function decodeBoxes(anchors: Anchors, deltas: ArrayLike<number>): Float32Array {
  const { boxes, rules } = anchors;
  if (deltas.length % boxes.length !== 0) {
    const reason = `${anchors.count} anchors take ${boxes.length} deltas an image, but there are ${deltas.length}`;
    throw mismatch(reason, boxes.length, deltas.length);
  }
  const positions = positionsOf(anchors);
  const decoded = new Float32Array(deltas.length);
  for (let at = 0; at < deltas.length; at += 4) {
    const anchorAt = at % boxes.length;
    for (let axis = 0; axis < 2; axis++) {
      const position = positions[axis];
      const start = boxes[anchorAt + axis];
      const side = boxes[anchorAt + axis + 2] - start;
      const centre = start + side * (0.5 + deltas[at + position] / rules.weights[position]);
      const logRatio = Math.min(deltas[at + position + 2] / rules.weights[position + 2], rules.maxLogRatio);
      const half = (side * Math.exp(logRatio)) / 2;
      decoded[at + axis] = centre - half;
      decoded[at + axis + 2] = centre + half;
    }
  }
  return decoded;
}
