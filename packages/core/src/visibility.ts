import type { Runs } from '@maskline/masks';
import { type Box, boxArea, clipBox, type Matrix } from './geometry.js';
import type { Instance } from './instance.js';
import { fillMask, type Mask } from './mask.js';
import type { Movement } from './movement.js';

/** Not a scale, a mirror or a quarter turn. */
const isSlanted = (m: Matrix): boolean => (m[0] !== 0 && m[1] !== 0) || (m[3] !== 0 && m[4] !== 0);

/**
 * The share of an instance's box that a move leaves, given the share of the box around its moved corners. A turn or a
 * warp makes that box larger than the object, so there the mask decides: if it is whole, nothing was cut, and a box
 * that follows the mask is measured as its extent.
 */
export function shareLeft({ mask, boxFromMask, stuff }: Instance, ofCorners: number, movement: Movement): number {
  const { matrix, from, size } = movement;
  // No filter goes by the visibility of stuff, so its large masks are not walked.
  if (ofCorners === 1 || !mask || stuff || (matrix && !isSlanted(matrix) && !isSlanted(mask.matrix))) return ofCorners;
  const centers = movedCenters(mask, movement);
  if (!centers) return ofCorners;
  const [x1, y1, x2, y2] = centers;
  // The mask is known to within half of one of its pixels.
  const [a, b, , c, d] = matrix ?? [size.width / from.width, 0, 0, 0, size.height / from.height];
  const [x, y] = [Math.hypot(a, b) / 2, Math.hypot(c, d) / 2];
  if (x1 >= -x && y1 >= -y && x2 <= size.width + x && y2 <= size.height + y) return 1;
  const extent: Box = [x1 - x, y1 - y, x2 + x, y2 + y];
  return boxFromMask ? boxArea(clipBox(extent, size)) / boxArea(extent) : ofCorners;
}

/** The box around the moved centres of a mask's pixels, if it has any and each has a place. */
function movedCenters(mask: Mask, movement: Movement): Box | undefined {
  let runs: Runs;
  try {
    runs = fillMask(mask, movement.from);
  } catch {
    // If the fault is still there when the sample is settled, it is reported then, with its annotation.
    return undefined;
  }
  const { counts, height } = runs;
  let [x1, y1, x2, y2] = [Infinity, Infinity, -Infinity, -Infinity];
  const include = (position: number): void => {
    const [x, y] = movement.point(Math.floor(position / height) + 0.5, (position % height) + 0.5) ?? [NaN, NaN];
    [x1, y1, x2, y2] = [Math.min(x1, x), Math.min(y1, y), Math.max(x2, x), Math.max(y2, y)];
  };
  for (let run = 1, end = 0; run < counts.length && !Number.isNaN(x1); run += 2) {
    let start = end + counts[run - 1];
    end = start + counts[run];
    // A run may go on over several columns. The ends of each stretch are enough.
    while (start < end) {
      include(start);
      start = Math.min(end, start - (start % height) + height);
      include(start - 1);
    }
  }
  return x1 <= x2 ? [x1, y1, x2, y2] : undefined;
}
