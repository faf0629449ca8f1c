import { type ImageTruth, MasklineError } from '@maskline/core';
import { expectWithinPixelLimit } from '@maskline/core/plugin';
import { fillBox, paintValues } from '@maskline/masks';
import { runsOf } from './images.js';
import { measureMask } from './similarity.js';

export const NOT_LABELLED = -1;

/**
 * Each pixel's class, row by row, by the rules of a batch's `classMap`: of two segments the smaller wins, and crowds and
 * void win over all. With a background, that is class 0, and labels count from 1.
 */
export function paintTruth(image: ImageTruth, hasBackground: boolean): Int32Array {
  expectWithinPixelLimit(image);
  const segments = image.instances().map(({ id, label, crowd, bbox: [x, y, width, height], shape }) => {
    if (!shape && !crowd && width > 0 && height > 0) {
      throw new MasklineError('NO_MASK', 'the annotation has no mask to paint a class map from', { annotationId: id });
    }
    const runs = shape ? runsOf(shape, image) : fillBox([x, y, x + width, y + height], image);
    return { ...measureMask(runs), crowd, value: crowd ? NOT_LABELLED : label + Number(hasBackground) };
  });
  segments.sort((a, b) => Number(a.crowd) - Number(b.crowd) || b.area - a.area);
  const map = new Int32Array(image.width * image.height).fill(hasBackground ? 0 : NOT_LABELLED);
  for (const { runs, value } of segments) paintValues(runs, map, image.width, value);
  return map;
}
