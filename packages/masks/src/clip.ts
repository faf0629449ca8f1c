import { maskError } from './checks.js';
import { splitColumns } from './columns.js';
import { runsBox } from './measure.js';
import { firstPixelFrom, writer } from './run-writer.js';
import { Scratch } from './scratch.js';
import type { Box, Polygon, Runs } from './types.js';

const topScratch = new Scratch();
const bottomScratch = new Scratch();

/**
 * Keeps the pixels whose centre is inside a convex polygon of either winding. A centre on a left or upper edge is
 * inside, one on a right or lower edge is not. Returns `runs` itself when nothing is cut.
 */
export function clipRuns(runs: Runs, convex: Polygon): Runs {
  expectVertices(convex);
  const { width, height } = runs;
  if (holds(convex, [0, 0, width, height])) return runs;
  const box = runsBox(runs);
  if (!box || holds(convex, box)) return runs;

  const { left, count, starts, rows } = splitColumns(runs);
  const tops = topScratch.reserve(count).fill(height, 0, count);
  const bottoms = bottomScratch.reserve(count).fill(0, 0, count);
  for (let index = 0; index < convex.length; index += 2) {
    const next = (index + 2) % convex.length;
    const from = convex[index] < convex[next] ? index : next;
    const to = index + next - from;
    const slope = (convex[to + 1] - convex[from + 1]) / (convex[to] - convex[from]);
    const end = firstPixelFrom(convex[to], left + count);
    for (let x = Math.max(left, firstPixelFrom(convex[from], width)); x < end; x++) {
      const row = firstPixelFrom(convex[from + 1] + slope * (x + 0.5 - convex[from]), height);
      tops[x - left] = Math.min(tops[x - left], row);
      bottoms[x - left] = Math.max(bottoms[x - left], row);
    }
  }

  let cut = false;
  writer.begin();
  for (let column = 0; column < count; column++) {
    for (let index = starts[column]; index < starts[column + 1]; index += 2) {
      const top = Math.max(rows[index], tops[column]);
      const bottom = Math.min(rows[index + 1], bottoms[column]);
      cut ||= top !== rows[index] || bottom !== rows[index + 1];
      if (top >= bottom) continue;
      writer.change((left + column) * height + top);
      writer.change((left + column) * height + bottom);
    }
  }
  return cut ? writer.finish(runs) : runs;
}

/** Whether the centres of all pixels in `box` lie strictly on one side of every edge. */
function holds(convex: Polygon, box: Box): boolean {
  const middleX = (box[0] + box[2]) / 2;
  const middleY = (box[1] + box[3]) / 2;
  const reachX = (box[2] - box[0] - 1) / 2;
  const reachY = (box[3] - box[1] - 1) / 2;
  let side = 0;
  for (let index = 0; index < convex.length; index += 2) {
    const next = (index + 2) % convex.length;
    const dx = convex[next] - convex[index];
    const dy = convex[next + 1] - convex[index + 1];
    const distance = dx * (middleY - convex[index + 1]) - dy * (middleX - convex[index]);
    if (Math.abs(distance) <= Math.abs(dx) * reachY + Math.abs(dy) * reachX || distance * side < 0) return false;
    side = distance;
  }
  return side !== 0;
}

function expectVertices(convex: Polygon): void {
  let sum = 0;
  for (let index = 0; index < convex.length; index += 2) sum += convex[index] + convex[index + 1];
  if (Number.isFinite(sum)) return;
  const actual = Array.from(convex);
  throw maskError('BAD_POLYGON', `A clip must be finite x, y pairs, but is [${actual.join(', ')}].`, { actual });
}
