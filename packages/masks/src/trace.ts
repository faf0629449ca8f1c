import { knownOptions } from './checks.js';
import { type Columns, splitColumns } from './columns.js';
import { findRegions, link, type Links, linkSteps, stepEnds } from './outline.js';
import { expectTolerance, simplifyPolygon } from './simplify.js';
import type { Contour, Runs } from './types.js';

/**
 * Polygons along the pixel borders that `fillPolygons` and pycocotools fill back to exactly this mask: one for each
 * connected region. COCO has no holes, so each hole is joined to its region's outline by a cut of no width.
 */
export function tracePolygons(runs: Runs): number[][] {
  const columns = splitColumns(runs);
  const links = linkSteps(columns);
  const { next, previous } = links;
  for (const top of findRegions(links).spansToCut) {
    link(links, previous[top], next[top + 1]);
    link(links, top + 1, top);
  }
  return [...walkLoops(columns, links).values()];
}

/** One loop along the pixel borders around each region and each hole, with the mask on its right. */
export function traceBorders(runs: Runs): number[][] {
  const columns = splitColumns(runs);
  return [...walkLoops(columns, linkSteps(columns)).values()];
}

/**
 * The loops of `traceBorders`, sorted by region, from left to right. Pixels that touch only at a corner are apart, and an
 * island in a hole is a region of its own. With a `tolerance`, each loop goes through `simplifyPolygon`.
 */
export function traceContours(runs: Runs, options: { readonly tolerance?: number } = {}): Contour[] {
  const { tolerance = 0 } = knownOptions(options, ['tolerance']);
  expectTolerance(tolerance);
  const columns = splitColumns(runs);
  const links = linkSteps(columns);
  const { regionOf } = findRegions(links);
  const contours = new Map<number, Contour>();
  for (const [step, border] of walkLoops(columns, links)) {
    const loop = tolerance > 0 ? simplifyPolygon(border, tolerance) : border;
    const contour = contours.get(regionOf(step));
    // A region's first step is in its first column, which no hole reaches.
    if (contour) contour.holes.push(loop);
    else contours.set(regionOf(step), { outer: loop, holes: [] });
  }
  return [...contours.values()];
}

/** Each loop by its first step, in their order. */
function walkLoops(columns: Columns, { next }: Links): Map<number, number[]> {
  const { rows } = columns;
  const endX = stepEnds(columns);
  const polygons = new Map<number, number[]>();
  const visited = new Uint8Array(next.length);
  for (let first = 0; first < next.length; first++) {
    const polygon: number[] = [];
    for (let step = first; !visited[step]; step = next[step]) {
      visited[step] = 1;
      const straight = rows[step] === rows[next[step]] && step % 2 === next[step] % 2;
      if (!straight) polygon.push(endX[step], rows[step], endX[step], rows[next[step]]);
    }
    if (polygon.length > 0) polygons.set(first, polygon);
  }
  return polygons;
}
