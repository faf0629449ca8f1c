import type { Box, Polygon, Runs } from './types.js';

/** The number of foreground pixels. */
export function runsArea({ counts }: Runs): number {
  let area = 0;
  for (let index = 1; index < counts.length; index += 2) area += counts[index];
  return area;
}

/** The smallest box that holds every foreground pixel whole, or `undefined` for an empty mask. */
export function runsBox({ counts, width, height }: Runs): Box | undefined {
  if (counts.length < 2) return undefined;
  let top = height;
  let bottom = 0;
  let row = 0;
  for (let index = 1; index < counts.length; index += 2) {
    row += counts[index - 1];
    if (row >= height) row -= height;
    if (row >= height) row %= height;
    top = Math.min(top, row);
    row += counts[index];
    bottom = Math.max(bottom, row);
  }
  const trailing = counts.length % 2 === 1 ? counts[counts.length - 1] : 0;
  const left = Math.floor(counts[0] / height);
  const right = width - Math.floor(trailing / height);
  // A run that passes into the next column touches both the top and the bottom.
  return bottom > height ? [left, 0, right, height] : [left, top, right, bottom];
}

/** The smallest box that holds every vertex. With no vertex it is inside out, with infinite sides. */
export function polygonExtent(parts: readonly Polygon[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const part of parts) {
    for (let index = 0; index < part.length; index += 2) {
      left = Math.min(left, part[index]);
      right = Math.max(right, part[index]);
      top = Math.min(top, part[index + 1]);
      bottom = Math.max(bottom, part[index + 1]);
    }
  }
  return [left, top, right, bottom];
}
