import { createTally, type Sample } from '@maskline/core';
import { boxesFromMasks, centerCrop, crop, fiveCrop, iouCrop, multiCrop, randomCrop } from '@maskline/crop-jitter';
import { randomResizedCrop, scaleJitter, tenCrop, tiles, zoomOut } from '@maskline/crop-jitter';
import { render } from '@maskline/pixels';
import { pipe } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { greySample, gridOf, levelsOf, rectangle, resultOf } from '../../../test/support/small-samples.js';
import { unreadSample, viewsOf } from '../../../test/support/small-samples.js';

const regionOf = ({ matrix, width, height }: Sample) => [0 - matrix[2], 0 - matrix[5], width, height];
const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

describe('crop', () => {
  it("keeps all of the right object's labels", async () => {
    const sample = unreadSample(8, 2, [
      { id: 'A', label: 1, shape: rectangle([0, 0, 2, 2]), keypoints: [1, 1, 2] },
      { id: 'B', label: 2, shape: rectangle([5, 0, 7, 1]), keypoints: [6, 0.5, 2], fields: { name: 'b' } },
    ]);
    const result = await resultOf(sample, crop({ size: { width: 4, height: 2 }, left: 4 }));
    const expected = { id: 'B', label: 2, box: [1, 0, 3, 1], keypoints: [2, 0.5, 2], fields: { name: 'b' } };
    expect(result.instances).toMatchObject([expected]);
    expect(gridOf(result, 0)).toEqual(['.##.', '....']);
    expect(result.context.tally).toMatchObject({ droppedInstances: { outside: 1 } });
  });

  it("gives a cut triangle its mask's extent", async () => {
    const sample = unreadSample(10, 10, [{ label: 0, box: [0, 0, 10, 10], shape: [[0, 0, 10, 0, 0, 10]] }]);
    const right = crop({ size: { width: 4, height: 10 }, left: 6 });
    expect((await resultOf(sample, right)).instances[0].box).toEqual([0, 0, 4, 10]);
    for (const steps of [pipe(right, boxesFromMasks()), pipe(boxesFromMasks(), right)]) {
      expect((await resultOf(sample, steps)).instances[0].box).toEqual([0, 0, 3, 3]);
    }
  });

  it('does not give back what it cut when the sample zooms out', async () => {
    const sample = greySample(8, 8, () => 200, { instances: [{ label: 0, shape: rectangle([0, 0, 8, 8]) }] });
    const steps = pipe(centerCrop({ size: 2 }), zoomOut({ range: [4, 4], probability: 1, fill: 9 }));
    const result = await resultOf(sample, steps);
    const shown = levelsOf(await render(result)).map((level) => ({ 200: '#', 9: '.' })[level]);
    expect(shown.filter((mark) => mark === '#')).toHaveLength(4);
    expect(gridOf(result, 0).join('')).toBe(shown.join(''));
  });

  it('takes a relative position, with halves away from zero', async () => {
    const result = await resultOf(unreadSample(9, 9), crop({ size: 4, position: { x: 0.5, y: 1 } }));
    expect(regionOf(result)).toEqual([3, 5, 4, 4]);
  });

  it('pads, trims or refuses a small image', async () => {
    const after = (ifSmaller?: 'trim' | 'error') => resultOf(unreadSample(8, 5), randomCrop({ size: 8, ifSmaller }));
    expect(regionOf(await after())).toEqual([0, 0, 8, 8]);
    expect(regionOf(await after('trim'))).toEqual([0, 0, 8, 5]);
    await expect(after('error')).rejects.toThrow(/8x8 at 0, 0 does not fit the 8x5 image.*unread.jpg, image 7/);
  });

  it('draws sides within a range and within the image', async () => {
    const step = randomCrop({ sideRange: [4, 7] });
    const results = await Promise.all(seeds(80).map((seed) => resultOf(unreadSample(20, 5), step, seed)));
    expect(new Set(results.map(({ width }) => width))).toEqual(new Set([4, 5, 6, 7]));
    expect(new Set(results.map(({ height }) => height))).toEqual(new Set([4, 5]));
  });
});

describe('minVisibility', () => {
  it('keeps an instance exactly at the bound, and counts all cuts so far', async () => {
    const sample = unreadSample(10, 10, [
      { id: 'half', label: 0, box: [0, 0, 10, 3] },
      { id: 'less', label: 0, box: [1, 0, 10, 3] },
    ]);
    const cutTo = (width: number, minVisibility = 0) => crop({ size: { width, height: 9 }, minVisibility });
    const result = await resultOf(sample, pipe(scaleJitter({ range: [1.4, 1.4] }), cutTo(9), cutTo(7, 0.5)));
    expect(result.instances.map(({ id }) => id)).toEqual(['half']);
    expect(result.context.tally.droppedInstances).toEqual({ 'low-visibility': 1 });
  });

  const options = { size: 6, minVisibility: 0.9 };
  it.each([
    crop(options),
    centerCrop(options),
    randomCrop(options),
    multiCrop({ ...options, count: 2 }),
    fiveCrop(options),
    tenCrop(options),
    tiles(options),
    randomResizedCrop({ ...options, areaRange: [0.3, 0.5] }),
    iouCrop({ minVisibility: 0.9, thresholds: [0], relativeRange: [0.6, 0.8] }),
  ])('works on every crop (%#)', async (step) => {
    const tally = createTally();
    const views = await viewsOf(unreadSample(10, 10, [{ label: 0, box: [0, 0, 10, 10] }]), step, 1, { tally });
    expect(views.flatMap(({ instances }) => instances)).toEqual([]);
    expect(tally.droppedInstances).toEqual({ 'low-visibility': 1 });
  });
});

describe('iouCrop', () => {
  it("with YOLACT's options skips one in six, and always keeps an object that is not a crowd", async () => {
    const sample = unreadSample(100, 100, [
      { id: 'crowd', label: 0, box: [0, 0, 40, 40], crowd: true },
      { id: 'object', label: 0, box: [60, 60, 90, 90] },
    ]);
    const step = iouCrop({ thresholds: [1, 0, 0, 0, 0, 0], trials: 50 });
    const results = await Promise.all(seeds(1200).map((seed) => resultOf(sample, step, seed)));
    expect(results.filter(({ width }) => width === 100).length / 1200).toBeCloseTo(1 / 6, 1);
    for (const result of results) {
      const [left, top] = regionOf(result);
      expect(result.instances.map(({ id }) => id)).toEqual(left < 20 && top < 20 ? ['crowd', 'object'] : ['object']);
    }
  });

  it('passes a sample that is empty or that no crop suits', async () => {
    for (const instances of [[], [{ label: 0, box: [0, 0, 1, 1] as const }]]) {
      const result = await resultOf(unreadSample(50, 50, instances), iouCrop({ thresholds: [0.9] }));
      expect(regionOf(result)).toEqual([0, 0, 50, 50]);
    }
  });
});

describe('views', () => {
  it('multiCrop never repeats a crop while there is room, and warns when there is none', async () => {
    const sample = unreadSample(11, 11);
    for (const [count, warnings] of [[16, []] as const, [17, ['REPEATED_CROPS']] as const]) {
      const views = await viewsOf(sample, multiCrop({ count, size: 8 }));
      expect([views.length, new Set(views.map(regionOf).map(String)).size]).toEqual([count, 16]);
      expect(Object.keys(views[0].context.tally.warnings)).toEqual(warnings);
      for (const { layers } of views)
        expect(layers[0].kind === 'picture' && layers[0].picture).toBe(sample.source.picture);
    }
  });

  it('tiles overlap, and end at the edge', async () => {
    const corners = async (width: number, height: number) =>
      (await viewsOf(unreadSample(width, height), tiles({ size: 10, overlap: 2 }))).map((v) => regionOf(v).slice(0, 2));
    expect((await corners(21, 18)).join(' ')).toBe('0,0 8,0 11,0 0,8 8,8 11,8');
    expect(await corners(4, 10)).toEqual([[0, 0]]);
    await expect(corners(9000, 9000)).rejects.toThrow(/past the limit of 10000/);
  });

  it('randomResizedCrop falls back to the centre of a long image', async () => {
    const step = randomResizedCrop({ size: 8, areaRange: [0.9, 1], aspectRange: [1, 1] });
    expect((await resultOf(unreadSample(100, 8), step)).matrix).toEqual([1, 0, -46, 0, 1, 0]);
  });
});
