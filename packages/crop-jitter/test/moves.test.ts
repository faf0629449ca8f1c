import { applyTransform } from '@maskline/core';
import { affine, boxesFromMasks, crop, filterBoxes, flip, flipVertical, iouCrop } from '@maskline/crop-jitter';
import { multiCrop, quarterTurn, randomCrop, scaleJitter, tiles, zoomOut } from '@maskline/crop-jitter';
import { render } from '@maskline/pixels';
import { pipe } from 'rxjs';
import { expect, it } from 'vitest';
import { greySample, levelsOf, resultOf, unreadSample } from '../../../test/support/small-samples.js';

const face = { label: 0, box: [0, 1, 3, 2], keypoints: [9.75, 1, 2, 6, 3, 1, 0, 0, 0] } as const;

it('a flip mirrors boxes, and swaps left and right keypoints', async () => {
  const sample = unreadSample(10, 4, [{ ...face, keypointMirror: [1, 0, 2] }]);
  expect((await resultOf(sample, flip({ probability: 1 }))).instances).toMatchObject([
    { box: [7, 1, 10, 2], keypoints: [4, 3, 1, 0.25, 1, 2, 0, 0, 0] },
  ]);
  expect((await resultOf(sample, flipVertical({ probability: 1 }))).instances).toMatchObject([
    { box: [0, 2, 3, 3], keypoints: [6, 1, 1, 9.75, 3, 2, 0, 0, 0] },
  ]);
  expect((await resultOf(sample, flip({ probability: 0 }))).instances).toEqual(sample.instances);
});

it('a flip refuses keypoints whose pairs are unknown', async () => {
  await expect(resultOf(unreadSample(10, 4, [face]), flip({ probability: 1 }))).rejects.toMatchObject({
    code: 'UNKNOWN_KEYPOINT_PAIRS',
    stage: 'flip',
    imageId: 7,
  });
});

it.each([
  [1, 2, [3, 6, 2, 5, 1, 4]],
  [2, 3, [6, 5, 4, 3, 2, 1]],
  [-1, 2, [4, 1, 5, 2, 6, 3]],
])('%i quarter turns move whole pixels, as an expanding affine does, with no seed', async (turns, width, levels) => {
  const sample = greySample(3, 2, (pixel) => pixel + 1);
  for (const step of [quarterTurn({ turns }), affine({ rotate: [90 * turns, 90 * turns], size: 'expand' })]) {
    const [result] = await applyTransform(step, sample);
    expect([result.width, levelsOf(await render(result))]).toEqual([width, levels]);
  }
});

it('a turned disc keeps its side with boxes from masks', async () => {
  const disc = Array.from({ length: 256 }, (_, i) => 20 + 10 * Math[i % 2 ? 'sin' : 'cos'](((i >> 1) * Math.PI) / 64));
  const sample = unreadSample(40, 40, [{ label: 0, shape: [disc] }]);
  const turn = affine({ rotate: [45, 45] });
  const [x1, , x2] = (await resultOf(sample, turn)).instances[0].box;
  expect(x2 - x1).toBeCloseTo(28.28, 1);
  expect((await resultOf(sample, pipe(turn, boxesFromMasks()))).instances[0].box).toEqual([10, 10, 30, 30]);
});

it('scaleJitter fits the size first, if it has one, and rounds halves to even', async () => {
  const after = async (size?: number) => resultOf(unreadSample(1280, 853), scaleJitter({ size, range: [0.5, 0.5] }));
  expect(await after()).toMatchObject({ width: 640, height: 426 });
  expect(await after(320)).toMatchObject({ width: 160, height: 107 });
});

it('filterBoxes counts each reason, and keeps a box at the bound', async () => {
  const sample = unreadSample(100, 100, [
    { id: 'at the bounds', label: 0, box: [0, 0, 2, 20] },
    { label: 0, box: [0, 0, 1.9, 9] },
    { label: 0, box: [0, 0, 2, 2] },
    { label: 0, box: [0, 0, 21, 2] },
    { label: 0, box: [46, 0, 100, 10] },
  ]);
  const filter = filterBoxes({ minSide: 2, minArea: 5, maxAspect: 10, minVisibility: 0.1 });
  const result = await resultOf(sample, pipe(crop({ size: 50 }), filter));
  expect(result.instances.map(({ id }) => id)).toEqual(['at the bounds']);
  expect(result.context.tally.droppedInstances).toEqual({ 'small-box': 2, 'thin-box': 1, 'low-visibility': 1 });
});

it.each([
  [() => flip({ p: 1 } as never), /flip: unknown option p/],
  [() => flip(1 as never), /flip: options must be an object/],
  [() => zoomOut(2 as never), /zoomOut: options must be an object/],
  [() => affine(30 as never), /affine: options must be an object/],
  [() => crop({ size: 4, left: 1, position: { x: 0, y: 0 } }), /left out when left or top is given/],
  [() => randomCrop({}), /exactly one of size, sideRange and relativeRange/],
  [() => randomCrop({ size: 4, minVisibility: 50 }), /minVisibility must be a number from 0 to 1, but is 50/],
  [() => scaleJitter({ range: [2, 0.1] }), /range must be \[low, high\]/],
  [() => scaleJitter({ range: [0, 1] }), /above 0/],
  [() => affine({ rotate: 10 as never }), /rotate must be \[low, high\]/],
  [() => iouCrop({ thresholds: [] }), /at least one/],
  [() => multiCrop({ size: 4, count: 0 }), /count must be an integer from 1/],
  [() => tiles({ size: 4, overlap: 4 }), /overlap must be an integer from 0 to 3/],
])('refuses bad options when the operator is made (%#)', (make, message) => {
  expect(make).toThrow(message);
});
