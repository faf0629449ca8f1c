// A mask's outline is made of steps one pixel long, one for each entry of `Columns.rows`. An even step is the top of a
// span and leads right; an odd one is its bottom and leads left. The upright stretches between steps are implied.
// Linked, the steps form one loop around each region and one around each hole, with the foreground on their right.
import type { Columns } from './columns.js';

export interface Links {
  readonly next: Int32Array;
  readonly previous: Int32Array;
}

export function link({ next, previous }: Links, from: number, to: number): void {
  next[from] = to;
  previous[to] = from;
}

/** On the border of two columns, their steps pair up from top to bottom: one arrives and the other leaves. */
export function linkSteps({ count, starts, rows }: Columns): Links {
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

/** The x at which each step ends. */
export function stepEnds({ left, count, starts }: Columns): Int32Array {
  const ends = new Int32Array(starts[count]);
  for (let column = 0; column < count; column++) {
    for (let step = starts[column]; step < starts[column + 1]; step++) ends[step] = left + column + 1 - (step & 1);
  }
  return ends;
}

export interface Regions {
  /** The tops of one span for each hole. A cut through each joins all the loops of a region. */
  readonly spansToCut: readonly number[];
  /** One number for all the steps of a region. */
  readonly regionOf: (step: number) => number;
}

export function findRegions({ next }: Links): Regions {
  const parents = new Int32Array(next.length).fill(-1);
  for (let first = 0; first < next.length; first++) {
    for (let step = first; parents[step] < 0; step = next[step]) parents[step] = first;
  }
  const loopOf = (step: number): number => {
    while (parents[step] !== step) step = parents[step] = parents[parents[step]];
    return step;
  };
  const tops: number[] = [];
  for (let top = 0; top < next.length; top += 2) {
    // A span whose top and bottom are on different loops lies beside a hole.
    if (loopOf(top) === loopOf(top + 1)) continue;
    parents[loopOf(top + 1)] = loopOf(top);
    tops.push(top);
  }
  return { spansToCut: tops, regionOf: loopOf };
}
