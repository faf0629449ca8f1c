import { type Box, createRandom } from '@maskline/core';
import { affine, boxesFromMasks, boxSafeCrop } from '@maskline/crop-jitter';
import { pipe } from 'rxjs';
import { expect, it } from 'vitest';
import { resultOf, unreadSample } from '../../../test/support/small-samples.js';

it('keeps all of every box, crowds and parts of pixels too', async () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = createRandom(seed);
    const [width, height] = [random.integer(1, 17), random.integer(1, 11)];
    const instances = Array.from({ length: random.integer(1, 3) }, () => {
      const [x, y] = [random.between(0, width - 0.1), random.between(0, height - 0.1)];
      const box: Box = [x, y, random.between(x + 0.1, width), random.between(y + 0.1, height)];
      return { label: 0, box, crowd: random.chance(0.3) };
    });
    const result = await resultOf(unreadSample(width, height, instances), boxSafeCrop(), seed);
    const [left, top] = [-result.matrix[2], -result.matrix[5]];
    expect(Math.min(left, top, width - left - result.width, height - top - result.height)).toBeGreaterThanOrEqual(0);
    expect(result.instances.map(({ visibility }) => visibility)).toEqual(instances.map(() => expect.closeTo(1, 9)));
  }
});

it('leaves an image without boxes whole, and at least a pixel of it at any erosion', async () => {
  expect(await resultOf(unreadSample(17, 11), boxSafeCrop())).toMatchObject({ width: 17, height: 11 });
  for (let seed = 0; seed < 10; seed++) {
    expect((await resultOf(unreadSample(1, 2), boxSafeCrop({ erosion: 1 }), seed)).width).toBe(1);
  }
});

it('goes by the masks where the boxes follow them', async () => {
  const diamond = unreadSample(40, 40, [{ label: 0, shape: [[20, 4, 36, 20, 20, 36, 4, 20]] }]);
  const steps = pipe(boxesFromMasks(), affine({ rotate: [45, 45] }), boxSafeCrop());
  expect((await resultOf(diamond, steps)).width).toBeLessThan(40);
});

it('refuses an erosion past 1, and options that it has no use for', () => {
  expect(() => boxSafeCrop({ erosion: 2 })).toThrow('erosion must be a number from 0 to 1');
  expect(() => boxSafeCrop({ fill: 0 } as never)).toThrow('unknown option fill');
});
