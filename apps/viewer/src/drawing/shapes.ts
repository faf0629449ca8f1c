// Outlines along the borders of a mask's pixels, so that they are exact at any zoom.
import { createRuns, decodeCounts, type Runs, runsBox, traceBorders } from '@maskline/masks';
import type { Mark } from '../shared.js';
import type { Size } from '../size.js';
import { isVoid, type Look } from './look.js';

interface Shape {
  readonly runs: Runs;
  readonly path: Path2D;
  readonly extent?: Mark['box'];
}

/** By the mark's box, which its copies share. */
const shapes = new WeakMap<Mark['box'], Shape>();

export function pathOf(loops: readonly (readonly number[])[]): Path2D {
  const path = new Path2D();
  for (const loop of loops) {
    path.moveTo(loop[0], loop[1]);
    for (let i = 2; i < loop.length; i += 2) path.lineTo(loop[i], loop[i + 1]);
    path.closePath();
  }
  return path;
}

export function shapeOf({ box, counts }: Mark, size: Size): Shape | undefined {
  if (counts !== undefined && !shapes.has(box)) {
    const runs = createRuns(decodeCounts(counts), size);
    shapes.set(box, { runs, path: pathOf(traceBorders(runs)), extent: runsBox(runs) });
  }
  return shapes.get(box);
}

/** Whether its box or its mask reaches into the window. In wrong data, the two lie apart. */
export function reaches(mark: Mark, size: Size, [left, top, right, bottom]: readonly number[]): boolean {
  const meets = (box?: Mark['box']) => !!box && box[2] >= left && box[0] <= right && box[3] >= top && box[1] <= bottom;
  return meets(mark.box) || meets(shapeOf(mark, size)?.extent);
}

export const areaOf = ({ box }: Mark): number => (box[2] - box[0]) * (box[3] - box[1]);

/** A point of the mask that is far from the ends of its column and from the sides of its box. */
export function pointInside(mark: Mark, size: Size): readonly [number, number] {
  const [left, top, right, bottom] = mark.box;
  let best = { room: -1, x: (left + right) / 2, y: (top + bottom) / 2 };
  let at = 0;
  shapeOf(mark, size)?.runs.counts.forEach((count, run) => {
    const end = at + count;
    while (run % 2 === 1 && at < end) {
      const [x, y] = [Math.floor(at / size.height), at % size.height];
      const length = Math.min(end - at, size.height - y);
      const room = (length / 2) * Math.min(x - left + 1, right - x);
      if (room > best.room) best = { room, x: x + 0.5, y: y + length / 2 };
      at += length;
    }
    at = end;
  });
  return [best.x, best.y];
}

const probe = new OffscreenCanvas(1, 1).getContext('2d')!;

/** The smallest thing whose shape holds the point; or else the smallest whose box does; or else the region. */
export function markAt<Own extends Mark>(
  marks: readonly Own[],
  size: Size,
  x: number,
  y: number,
  look: Look,
): Own | undefined {
  const near = marks.filter((mark) => reaches(mark, size, [x, y, x, y])).sort((a, b) => areaOf(a) - areaOf(b));
  const holds = (mark: Mark): boolean => {
    const path = shapeOf(mark, size)?.path ?? (mark.corners && pathOf([mark.corners]));
    return !path || probe.isPointInPath(path, x, y);
  };
  const things = near.filter(({ stuff }) => !stuff);
  const region = near.find((mark) => mark.stuff && holds(mark));
  if (region && !isVoid(region) && look.shows('regions')) return things.find(holds) ?? region;
  return things.find(holds) ?? (look.shows('boxes') ? things.at(0) : undefined) ?? region;
}
