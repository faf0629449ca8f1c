import { createRandom, createTally, type InstanceInput } from '@maskline/core';
import { filterBoxes, fiveCrop, multiCrop, tenCrop, tiles } from '@maskline/crop-jitter';
import { pipe } from 'rxjs';
import { expect, it } from 'vitest';
import { unreadSample, viewsOf } from '../../../test/support/small-samples.js';

const random = createRandom('views');
// Triangles, so that a view can hold a part of a box and none of its mask.
const triangles = Array.from({ length: 120 }, (_, id): InstanceInput => {
  const [x, y, side] = [random.integer(0, 80), random.integer(0, 80), random.integer(2, 19)];
  return { id, label: 0, shape: [[x, y, x + side, y, x, y + side]] };
});

async function run(step) {
  const tally = createTally();
  const views = await viewsOf(unreadSample(100, 100, triangles), step, 1, { tally });
  return { tally, kept: new Set(views.flatMap((view) => view.instances.map(({ id }) => id))).size };
}

it.each([
  ['tiles', tiles({ size: 20 }), []],
  ['tiles that filter', tiles({ size: 20, overlap: 4, minVisibility: 0.9 }), ['low-visibility']],
  ['tiles, filtered later', pipe(tiles({ size: 20 }), filterBoxes({ minSide: 6 })), ['small-box']],
  ['multiCrop', multiCrop({ size: 30, count: 4 }), ['outside']],
  ['fiveCrop', fiveCrop({ size: 25 }), ['outside']],
  ['tenCrop', tenCrop({ size: 25 }), ['outside']],
  ['crops of tiles', pipe(tiles({ size: 50 }), fiveCrop({ size: 10 })), ['outside']],
])('%s count as dropped what no view keeps', async (_, step, reasons) => {
  const { tally, kept } = await run(step);
  expect(Object.values(tally.droppedInstances).reduce((sum, count) => sum + count, 0)).toBe(120 - kept);
  expect(Object.keys(tally.droppedInstances)).toEqual(expect.arrayContaining(reasons));
});
