// Stuff fills the image, so it is drawn with no box, and named from within.
import { scaling } from '@maskline/core';
import { difference, fillBox, type Runs, toBitmap, warpRuns } from '@maskline/masks';
import type { Figure } from './figures.js';

/** A name's place need be no more exact than this many steps across a mask. */
const SEARCHED_SIDE = 160;

export const STRIPES =
  '<pattern id="stripes" width="4" height="4" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">' +
  '<rect width="4" height="4" fill-opacity="0.5"/><rect width="1" height="4" fill="#c8c8c8"/></pattern>';

/** What no mask covers. With no mask to tell the size by, nothing. */
export function unlabelled(figures: readonly Figure[]): Runs | undefined {
  const masks = figures.flatMap(({ mask }) => mask ?? []);
  return masks[0] && masks.reduce(difference, fillBox([0, 0, masks[0].width, masks[0].height], masks[0]));
}

export function deepestPoint(mask: Runs): [number, number] | undefined {
  const step = Math.ceil(Math.max(mask.width, mask.height) / SEARCHED_SIDE);
  const [width, height] = [Math.ceil(mask.width / step), Math.ceil(mask.height / step)];
  const depths = Uint16Array.from(toBitmap(warpRuns(mask, scaling(1 / step), { width, height })));
  const at = (x: number, y: number): number =>
    x < 0 || y < 0 || x >= width || y >= height ? 0 : depths[y * width + x];
  for (let i = 0; i < depths.length; i++) {
    const [x, y] = [i % width, Math.floor(i / width)];
    if (depths[i]) depths[i] = 1 + Math.min(at(x - 1, y), at(x, y - 1));
  }
  let deepest = depths.length - 1;
  for (let i = deepest; i >= 0; i--) {
    const [x, y] = [i % width, Math.floor(i / width)];
    depths[i] = Math.min(depths[i], 1 + at(x + 1, y), 1 + at(x, y + 1));
    if (depths[i] > depths[deepest]) deepest = i;
  }
  return depths[deepest] > 0
    ? [((deepest % width) + 0.5) * step, (Math.floor(deepest / width) + 0.5) * step]
    : undefined;
}
