import type { Box } from '@maskline/core';
import type { Anchors, Axis, Lattice } from './anchors.js';

const float32 = Math.fround;

/** Bounds are loosened by this factor, so that float32 rounding never hides an anchor. */
const MARGIN = 0.9999;

/** The IoU of an anchor and a float32 box, rounded step by step as the peers round it. */
export function anchorIou(boxes: Float32Array, anchor: number, box: Box): number {
  const left = boxes[4 * anchor];
  const top = boxes[4 * anchor + 1];
  const right = boxes[4 * anchor + 2];
  const bottom = boxes[4 * anchor + 3];
  const width = float32(Math.min(right, box[2]) - Math.max(left, box[0]));
  const height = float32(Math.min(bottom, box[3]) - Math.max(top, box[1]));
  if (width <= 0 || height <= 0) return 0;
  const shared = float32(width * height);
  const anchorArea = float32(float32(right - left) * float32(bottom - top));
  const boxArea = float32(float32(box[2] - box[0]) * float32(box[3] - box[1]));
  return float32(shared / float32(float32(anchorArea + boxArea) - shared));
}

/** How many values of a sorted list are below a limit. */
function countBelow(sorted: Float32Array, limit: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Adds the anchors of a lattice that may share this much area with a box. */
function addSharing({ first, x, y }: Lattice, box: Box, area: number, found: number[]): void {
  const widest = Math.min(x.longest, box[2] - box[0]);
  const tallest = Math.min(y.longest, box[3] - box[1]);
  const needed = area * MARGIN;
  if (widest * tallest < needed || widest * tallest === 0) return;
  const width = needed / tallest;
  const height = needed / widest;
  const firstColumn = countBelow(x.ends, box[0] + width);
  const endColumn = countBelow(x.starts, box[2] - width);
  const endRow = countBelow(y.starts, box[3] - height);
  for (let row = countBelow(y.ends, box[1] + height); row < endRow; row++) {
    const sharedHeight = Math.min(y.ends[row], box[3]) - Math.max(y.starts[row], box[1]);
    for (let column = firstColumn; column < endColumn; column++) {
      const sharedWidth = Math.min(x.ends[column], box[2]) - Math.max(x.starts[column], box[0]);
      if (sharedWidth * sharedHeight >= needed) found.push(first + row * y.step + column * x.step);
    }
  }
}

/** Every anchor whose IoU with a box reaches a threshold, and a few that fall short. */
export function candidates({ lattices }: Anchors, box: Box, iou: number): number[] {
  const found: number[] = [];
  const boxArea = (box[2] - box[0]) * (box[3] - box[1]);
  for (const lattice of lattices) {
    // IoU >= t means that the shared area is at least t / (1 + t) of the two areas' sum.
    const leastSum = lattice.x.shortest * lattice.y.shortest + boxArea;
    addSharing(lattice, box, (leastSum * iou) / (1 + iou), found);
  }
  return found;
}

/** The anchors that have the highest IoU with a box, by index. None if no anchor touches it. */
export function bestAnchors(anchors: Anchors, box: Box): number[] {
  const { boxes, lattices } = anchors;
  // The cell nearest to the box on each lattice gives a high floor, so the search is narrow.
  let highest = 0;
  for (const { first, x, y } of lattices) {
    const nearest = first + nearestCell(y, box[1], box[3]) * y.step + nearestCell(x, box[0], box[2]) * x.step;
    highest = Math.max(highest, anchorIou(boxes, nearest, box));
  }
  let best: number[] = [];
  for (const anchor of candidates(anchors, box, highest)) {
    const iou = anchorIou(boxes, anchor, box);
    if (iou > highest) [highest, best] = [iou, []];
    if (iou === highest && iou > 0) best.push(anchor);
  }
  return best.sort((a, b) => a - b);
}

function nearestCell({ starts, longest }: Axis, from: number, to: number): number {
  const centredStart = (from + to - longest) / 2;
  const after = Math.min(countBelow(starts, centredStart), starts.length - 1);
  return after > 0 && centredStart - starts[after - 1] < starts[after] - centredStart ? after - 1 : after;
}

/** The anchors that have at least this share of their area in a box. */
export function anchorsWithin({ boxes, lattices }: Anchors, box: Box, share: number): number[] {
  const found: number[] = [];
  for (const lattice of lattices) addSharing(lattice, box, share * lattice.x.shortest * lattice.y.shortest, found);
  return found.filter((anchor) => {
    const at = 4 * anchor;
    const width = Math.min(boxes[at + 2], box[2]) - Math.max(boxes[at], box[0]);
    const height = Math.min(boxes[at + 3], box[3]) - Math.max(boxes[at + 1], box[1]);
    const area = (boxes[at + 2] - boxes[at]) * (boxes[at + 3] - boxes[at + 1]);
    return width > 0 && height > 0 && width * height >= share * area;
  });
}
