import { type Box, fillMask, type Instance, type Sample, type Size, type Stencil } from '@maskline/core';
import { difference, fillBox, type Runs, runsArea, runsBox } from '@maskline/masks';

/** COCO's flags for a labelled keypoint. */
const HIDDEN = 1;
const VISIBLE = 2;

/**
 * Lays a stencil over a settled sample's instance. A cut instance's box shrinks to what is left,
 * and its visibility by the share of its pixels that are covered: to 0 if all are.
 */
export function occlude(instance: Instance, stencil: Stencil, sample: Sample): Instance {
  const cover = fillMask(stencil, sample);
  // Even a mask that is clear at this size may touch the stencil once it is enlarged.
  const mask = instance.mask && { ...instance.mask, occluders: [...instance.mask.occluders, stencil] };
  const covered = { ...hideKeypoints(instance, (x, y) => holdsPoint(cover, x, y)), mask };
  const before = instance.mask ? fillMask(instance.mask, sample) : fillBox(instance.box, sample);
  const after = difference(before, cover);
  const [areaBefore, areaAfter] = [runsArea(before), runsArea(after)];
  if (areaAfter === areaBefore) return covered;

  const visibility = (instance.visibility * areaAfter) / areaBefore;
  const extent = runsBox(after) ?? instance.box;
  if (mask) return { ...covered, visibility, box: extent, boxFromMask: true };
  return { ...covered, visibility, box: moveCutSides(instance.box, runsBox(before) ?? extent, extent) };
}

/** A side that lost no pixels keeps its fraction. */
function moveCutSides(box: Box, before: Box, after: Box): Box {
  const side = (index: number): number => (before[index] === after[index] ? box[index] : after[index]);
  return [side(0), side(1), side(2), side(3)];
}

/** Flags visible keypoints as labelled but hidden. They keep their position. */
export function hideKeypoints(instance: Instance, isHidden: (x: number, y: number) => boolean): Instance {
  const keypoints = instance.keypoints?.map((value, index, all) =>
    index % 3 === 2 && value === VISIBLE && isHidden(all[index - 2], all[index - 1]) ? HIDDEN : value,
  );
  return { ...instance, keypoints };
}

export function holdsPoint(runs: Runs, x: number, y: number): boolean {
  let left = pixelUnder(x, y, runs);
  return runs.counts.findIndex((count) => (left -= count) < 0) % 2 === 1;
}

/** Column-major. A point on the far edge belongs to the last pixel. */
function pixelUnder(x: number, y: number, { width, height }: Size): number {
  return Math.min(Math.floor(x), width - 1) * height + Math.min(Math.floor(y), height - 1);
}
