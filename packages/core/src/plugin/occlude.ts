import { fillBox, runsArea, runsBox } from '@maskline/masks';
import { countDrop } from '../drops.js';
import { type Box, IDENTITY, type Size } from '../geometry.js';
import type { Instance } from '../instance.js';
import { fillMask, indexStencil, type Stencil } from '../mask.js';
import type { Sample } from '../model.js';
import { boxOutline } from '../outline.js';

export interface OccludeOptions {
  /** What a wholly covered instance is counted as, when it is dropped. Default `occluded`. */
  readonly reason?: string;
  /** Multiplies visibility by the share of the mask's pixels that is left, or else of the box's. Default false. */
  readonly lowerVisibility?: boolean;
  /** Shrinks a cut instance's box to what is left. With a mask, it then follows the mask for good. Default false. */
  readonly shrinkBoxes?: boolean;
}

/** COCO's flag for a point that is labelled but cannot be seen. */
const HIDDEN = 1;

interface Cover {
  readonly stencil: Stencil;
  readonly holdsPoint: (x: number, y: number) => boolean;
  readonly holdsBox: (box: Box) => boolean;
}

/**
 * Makes the labels agree with a rectangle or a stencil that was painted over the image: cuts the masks, flags the
 * keypoints beneath it as hidden, and drops what it covers whole. The cost is linear in the number of instances.
 *
 * `lowerVisibility` and `shrinkBoxes` fill each mask at the current size, and so find those that are covered whole.
 * Without them no instance's mask is filled: only a covered box is dropped here, and `settle` drops an emptied mask.
 */
export function occlude(sample: Sample, painted: Box | Stencil, options: OccludeOptions = {}): Sample {
  const { reason = 'occluded', lowerVisibility, shrinkBoxes } = options;
  const { stencil, holdsPoint, holdsBox } = isBox(painted) ? boxCover(painted, sample) : stencilCover(painted, sample);
  const measures = lowerVisibility || shrinkBoxes;
  const instances: Instance[] = [];
  for (const instance of sample.instances) {
    const left = measures ? measure(instance, stencil, sample, options) : holdsBox(instance.box) ? undefined : instance;
    if (!left) {
      countDrop(sample.context.tally, instance, reason);
      continue;
    }
    // Even a mask that is clear at this size may touch the stencil once it is enlarged.
    const mask = left.mask && { ...left.mask, occluders: [...left.mask.occluders, stencil] };
    instances.push({ ...hideKeypoints(left, holdsPoint), mask });
  }
  return { ...sample, instances };
}

/** Flags visible keypoints as labelled but hidden. They keep their position. */
export function hideKeypoints(instance: Instance, isHidden: (x: number, y: number) => boolean): Instance {
  const keypoints = instance.keypoints?.map((value, index, all) =>
    index % 3 === 2 && value > HIDDEN && isHidden(all[index - 2], all[index - 1]) ? HIDDEN : value,
  );
  return { ...instance, keypoints };
}

const isBox = (painted: Box | Stencil): painted is Box => typeof painted[0] === 'number';

function boxCover(rectangle: Box, { width, height }: Size): Cover {
  const [left, top, right, bottom] = rectangle;
  // The shape is oversized so that the clip alone decides, by the same rule as for a painted layer.
  const shape = [boxOutline([-width, -height, 2 * width, 2 * height])];
  return {
    stencil: [{ shape, matrix: IDENTITY, clip: boxOutline(rectangle), occluders: [] }],
    holdsPoint: (x, y) => x >= left && x < right && y >= top && y < bottom,
    holdsBox: (box) => box[0] >= left && box[1] >= top && box[2] <= right && box[3] <= bottom,
  };
}

function stencilCover(stencil: Stencil, size: Size): Cover {
  const index = indexStencil(stencil, size);
  return {
    stencil,
    holdsPoint: (x, y) => index.holds(x, y),
    holdsBox(box) {
      const pixels = fillBox(box, size);
      return runsArea(pixels) > 0 && runsArea(index.cutFrom(pixels)) === 0;
    },
  };
}

/** The instance with the visibility and box that its uncovered pixels give it, or nothing if it has lost them all. */
function measure(instance: Instance, stencil: Stencil, size: Size, options: OccludeOptions): Instance | undefined {
  const before = instance.mask ? fillMask(instance.mask, size) : fillBox(instance.box, size);
  const after = indexStencil(stencil, size).cutFrom(before);
  const [areaBefore, areaAfter] = [runsArea(before), runsArea(after)];
  if (areaAfter === areaBefore) return instance;
  const extent = runsBox(after);
  if (!extent) return undefined;

  const visibility = options.lowerVisibility ? (instance.visibility * areaAfter) / areaBefore : instance.visibility;
  if (!options.shrinkBoxes) return { ...instance, visibility };
  if (instance.mask) return { ...instance, visibility, box: extent, boxFromMask: true };
  return { ...instance, visibility, box: moveCutSides(instance.box, runsBox(before) ?? extent, extent) };
}

/** A side that lost no pixels keeps its fraction. */
function moveCutSides(box: Box, before: Box, after: Box): Box {
  const side = (index: number): number => (before[index] === after[index] ? box[index] : after[index]);
  return [side(0), side(1), side(2), side(3)];
}
