import { splitColumns } from './columns.js';
import { joinPolygons } from './join-polygons.js';
import { findRegions, linkSteps, stepEnds } from './outline.js';
import type { Runs } from './types.js';

/** Too little for `fillPolygons` to see, and more than float32 loses of a coordinate up to 16,384. */
const INSET = 1 / 256;

/**
 * One polygon for a whole mask, holes and several parts included, which `fillPolygons` and pycocotools fill back
 * exactly. Its sides lie a hair inside the pixels' borders, so a filler that truncates vertices and paints the outline,
 * as Ultralytics does with OpenCV, adds nothing but the lines between parts. Empty for an empty mask.
 */
export function traceRing(runs: Runs): number[] {
  const columns = splitColumns(runs);
  const links = linkSteps(columns);
  const { next } = links;
  const { rows } = columns;
  const endX = stepEnds(columns);
  const yOf = (step: number): number => rows[step] + (step & 1 ? -INSET : INSET);
  const isCut = new Uint8Array(next.length);
  for (const top of findRegions(links).spansToCut) isCut[top] = isCut[top + 1] = 1;

  const regions: number[][] = [];
  const visited = new Uint8Array(next.length);
  for (let first = 0; first < next.length; first++) {
    const region: number[] = [];
    for (let step = first; !visited[step]; step = next[step]) {
      visited[step] = 1;
      if (isCut[step]) {
        // Through the middle of the span, where all is foreground, to its other end.
        const middle = endX[step] + (step & 1 ? 0.5 : -0.5);
        region.push(middle, yOf(step), middle, yOf(step ^ 1));
        step ^= 1;
      }
      const [from, to] = [yOf(step), yOf(next[step])];
      const x = endX[step] + (to > from ? -INSET : INSET);
      if (from !== to) region.push(x, from, x, to);
    }
    if (region.length > 0) regions.push(region);
  }
  return joinPolygons(regions);
}
