import { type Box, invert, type PictureLayer } from '@maskline/core';
import { moveOutline } from '@maskline/core/plugin';
import { polygonExtent } from '@maskline/masks';
import { isUpright } from '../render/spans.js';
import { NO_PART } from './coverage.js';

/**
 * Whole pixels of a layer's picture, among them all that have a weight in its render. The filter's reach is not cut at
 * the layer's window, so that a thumbnail that a transform takes on the way decodes enough for the final render.
 */
export function shownPart({ picture, matrix, clip, window }: PictureLayer): Box {
  if (clip.length === 0) return NO_PART;
  const shown = polygonExtent([moveOutline(invert(matrix), clip)]);
  const readable = polygonExtent([window]);
  const span = (axis: 0 | 1, side: number): [number, number] => {
    // A picture that is turned and shrunk is filtered twice.
    const reach = 2 * Math.max(1 / Math.hypot(matrix[axis], matrix[axis + 3]), 1);
    // Taps beyond the window fall back on its edge, and those in a slanted one's corners on a pixel anywhere in the row.
    const [first, last] = isUpright(window) ? [axis + 2, axis] : [axis, axis + 2];
    const from = Math.floor(Math.min(shown[axis], readable[first], side) - reach) - 1;
    const to = Math.ceil(Math.max(shown[axis + 2], readable[last], 0) + reach) + 1;
    // A matrix that cannot be inverted gives no numbers, and so the whole side.
    return [from > 0 ? from : 0, to < side ? to : side];
  };
  const [[left, right], [top, bottom]] = [span(0, picture.width), span(1, picture.height)];
  return [left, top, right, bottom];
}
