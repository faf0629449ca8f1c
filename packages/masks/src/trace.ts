import { type Columns, splitColumns } from './columns.js';
import { link, type Links, linkSteps, spansToCut, stepEnds } from './outline.js';
import type { Runs } from './types.js';

/**
 * Polygons along the pixel borders that `fillPolygons` and pycocotools fill back to exactly this mask: one for each
 * connected region. COCO has no holes, so each hole is joined to its region's outline by a cut of no width.
 */
export function tracePolygons(runs: Runs): number[][] {
  const columns = splitColumns(runs);
  const links = linkSteps(columns);
  const { next, previous } = links;
  for (const top of spansToCut(links)) {
    link(links, previous[top], next[top + 1]);
    link(links, top + 1, top);
  }
  return walkLoops(columns, links);
}

/** One loop along the pixel borders around each region and each hole, with the mask on its right. */
export function traceBorders(runs: Runs): number[][] {
  const columns = splitColumns(runs);
  return walkLoops(columns, linkSteps(columns));
}

function walkLoops(columns: Columns, { next }: Links): number[][] {
  const { rows } = columns;
  const endX = stepEnds(columns);
  const polygons: number[][] = [];
  const visited = new Uint8Array(next.length);
  for (let first = 0; first < next.length; first++) {
    const polygon: number[] = [];
    for (let step = first; !visited[step]; step = next[step]) {
      visited[step] = 1;
      const straight = rows[step] === rows[next[step]] && step % 2 === next[step] % 2;
      if (!straight) polygon.push(endX[step], rows[step], endX[step], rows[next[step]]);
    }
    if (polygon.length > 0) polygons.push(polygon);
  }
  return polygons;
}
