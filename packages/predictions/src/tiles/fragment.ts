import type { Box } from '@maskline/core';
import { createRuns, decodeCounts, type Runs } from '@maskline/masks';
import { badPrediction, expectFinite, expectRows } from '@maskline/rle-io/engine';
import type { TileResult } from './results.js';

/** In pixels. A model's box or mask may stop this far short of the edge that cut its object. */
export const SLACK = 2;

/** What one tile shows of an object. */
export interface Fragment {
  readonly result: TileResult;
  readonly box: Box;
  /** One object for all the fragments of a tile. */
  readonly tile: Box;
  readonly mask?: Runs;
}

/** The fragments of one image, in an order that does not depend on the order in which its tiles came. */
export function readFragments(results: readonly TileResult[]): Fragment[] {
  const tiles = new Map<string, Box>();
  const fragments = results.map((result): Fragment => {
    checkResult(result);
    const key = result.tile.join();
    if (!tiles.has(key)) tiles.set(key, result.tile);
    const [x, y, width, height] = result.bbox;
    return { result, box: [x, y, x + width, y + height], tile: tiles.get(key)!, mask: maskOf(result) };
  });
  return fragments.sort(({ tile: a }, { tile: b }) => a[1] - b[1] || a[0] - b[0] || a[3] - b[3] || a[2] - b[2]);
}

function checkResult({ tile, bbox, score, rotated_box: rotated }: TileResult): void {
  if (tile === undefined) throw badPrediction('the tile of a result', 'a box, as toTileResults gives', tile);
  if (!Number.isFinite(score)) throw badPrediction('the score of a result', 'a finite number', score);
  for (const [name, list] of Object.entries({ tile, bbox, ...(rotated && { rotated_box: rotated }) })) {
    expectRows(name, list, 1, name === 'rotated_box' ? 5 : 4);
    expectFinite(name, list);
  }
}

function maskOf({ segmentation }: TileResult): Runs | undefined {
  if (segmentation === undefined) return undefined;
  if (typeof segmentation?.counts !== 'string') {
    const actual = Array.isArray(segmentation) ? 'polygons' : 'of another form';
    throw badPrediction('a segmentation', 'compressed RLE, as toTileResults gives', actual);
  }
  expectRows('segmentation.size', segmentation.size, 1, 2);
  const [height, width] = segmentation.size;
  return createRuns(decodeCounts(segmentation.counts), { width, height });
}

export const holds = (outer: Box, inner: Box, slack = 0): boolean =>
  [0, 1].every((axis) => inner[axis] >= outer[axis] - slack && inner[axis + 2] <= outer[axis + 2] + slack);

/** Whether a fragment reaches an edge of its tile that the other tile sees past. */
export function isCut({ box, tile }: Fragment, other: Box): boolean {
  return [0, 1].some(
    (axis) =>
      (other[axis] < tile[axis] && box[axis] <= tile[axis] + SLACK) ||
      (other[axis + 2] > tile[axis + 2] && box[axis + 2] >= tile[axis + 2] - SLACK),
  );
}
