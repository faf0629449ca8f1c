import { type Columns, splitColumns } from './columns.js';
import type { Runs } from './types.js';

// The outline is made of steps one pixel long, one for each entry of `Columns.rows`. An even step is the top of a span
// and leads right; an odd one is its bottom and leads left. The upright stretches between steps are implied.
interface Links {
  readonly next: Int32Array;
  readonly previous: Int32Array;
}

/**
 * Polygons along the pixel borders that `fillPolygons` and pycocotools fill back to exactly this mask: one for each
 * connected region. COCO has no holes, so each hole is joined to its region's outline by a cut of no width.
 */
export function tracePolygons(runs: Runs): number[][] {
  const columns = splitColumns(runs);
  const links = linkSteps(columns);
  joinHoles(links);

  const { left, count, starts, rows } = columns;
  const { next } = links;
  const endX = new Int32Array(next.length);
  for (let column = 0; column < count; column++) {
    for (let step = starts[column]; step < starts[column + 1]; step++) endX[step] = left + column + 1 - (step & 1);
  }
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

function link({ next, previous }: Links, from: number, to: number): void {
  next[from] = to;
  previous[to] = from;
}

/** On the border of two columns, their steps pair up from top to bottom: one arrives and the other leaves. */
function linkSteps({ count, starts, rows }: Columns): Links {
  const links = { next: new Int32Array(starts[count]), previous: new Int32Array(starts[count]) };
  for (let column = 0; column <= count; column++) {
    const middle = starts[column];
    const end = column < count ? starts[column + 1] : middle;
    let before = column > 0 ? starts[column - 1] : middle;
    let after = middle;
    // On a tie a bottom goes first, which keeps regions that touch at a corner apart.
    const order = (step: number): number => 2 * rows[step] - (step & 1);
    const take = (): number =>
      after === end || (before < middle && order(before) < order(after)) ? before++ : after++;
    while (before < middle || after < end) {
      const upper = take();
      const lower = take();
      const upperArrives = upper < middle === (upper % 2 === 0);
      if (upperArrives) link(links, upper, lower);
      else link(links, lower, upper);
    }
  }
  return links;
}

/** A span whose top and bottom are on different loops lies beside a hole. A cut up its left side makes them one. */
function joinHoles(links: Links): void {
  const { next, previous } = links;
  const parents = new Int32Array(next.length).fill(-1);
  for (let first = 0; first < next.length; first++) {
    for (let step = first; parents[step] < 0; step = next[step]) parents[step] = first;
  }
  const loopOf = (step: number): number => {
    while (parents[step] !== step) step = parents[step] = parents[parents[step]];
    return step;
  };
  for (let top = 0; top < next.length; top += 2) {
    const bottom = top + 1;
    if (loopOf(top) === loopOf(bottom)) continue;
    parents[loopOf(bottom)] = loopOf(top);
    link(links, previous[top], next[bottom]);
    link(links, bottom, top);
  }
}
