import { invert, moveBox, type Transform } from '@maskline/core';
import { affine, centerCrop, fiveCrop, iouCrop, randomCrop, randomResizedCrop } from '@maskline/crop-jitter';
import { scaleJitter, tenCrop, zoomOut } from '@maskline/crop-jitter';
import { render } from '@maskline/pixels';
import { expect, it } from 'vitest';
import { greySample, levelsOf, resultOf, unreadSample, viewsOf } from '../../../test/support/small-samples.js';
import torchvision from './fixtures/torchvision.json';

it("scaleJitter gives torchvision's sizes", async () => {
  for (const { width, height, factor, expected } of torchvision.scaleJitter) {
    const step = scaleJitter({ size: 1024, range: [factor, factor], rounding: 'torchvision' });
    const result = await resultOf(unreadSample(width, height), step);
    expect([result.width, result.height]).toEqual(expected);
  }
});

it("centerCrop, fiveCrop and tenCrop give torchvision's pixels", async () => {
  const size = { width: 5, height: 4 };
  for (const { width, height, center, ten } of torchvision.fixedCrops) {
    const sample = greySample(width, height, (pixel) => pixel + 1);
    const pixelsAfter = async (step: Transform) =>
      Promise.all((await viewsOf(sample, step)).map(async (view) => levelsOf(await render(view))));
    expect(await pixelsAfter(centerCrop({ size }))).toEqual([center]);
    if (!ten) continue;
    expect(await pixelsAfter(tenCrop({ size }))).toEqual(ten);
    expect(await pixelsAfter(fiveCrop({ size }))).toEqual(ten.slice(0, 5));
  }
});

it("affine gives torchvision's boxes", async () => {
  const fixed = (value: number) => [value, value] as const;
  for (const { angle, scale, shear, shift, expected } of torchvision.affine) {
    const step = affine({
      rotate: fixed(angle),
      scale: fixed(scale),
      shearX: fixed(shear[0]),
      shearY: fixed(shear[1]),
      translateX: fixed(shift[0] / 200),
      translateY: fixed(shift[1] / 100),
    });
    const result = await resultOf(unreadSample(200, 100, [{ label: 0, box: [80, 40, 110, 57] }]), step);
    expect(result.instances[0].box).toEqual(expected.map((side) => expect.closeTo(side, 3)));
  }
});

it.each([
  ['iouCrop', iouCrop()],
  ['randomResizedCrop', randomResizedCrop({ size: 32 })],
  ['randomCrop', randomCrop({ size: 32 })],
  ['zoomOut', zoomOut({ probability: 1 })],
] as const)("%s draws regions with torchvision's mean and spread", async (name, step) => {
  const { draws, mean, std } = torchvision.regions[name];
  const sample = unreadSample(120, 80, [
    { label: 0, box: [10, 10, 60, 50] },
    { label: 1, box: [70, 30, 110, 75] },
  ]);
  const regions: number[][] = [];
  for (let seed = 0; seed < draws; seed++) {
    const { matrix, width, height } = await resultOf(sample, step, seed);
    const [x1, y1, x2, y2] = moveBox(invert(matrix), [0, 0, width, height]);
    regions.push([x1, y1, x2 - x1, y2 - y1]);
  }
  for (const column of [0, 1, 2, 3]) {
    const average = regions.reduce((sum, region) => sum + region[column], 0) / draws;
    const spread = Math.sqrt(regions.reduce((sum, region) => sum + (region[column] - average) ** 2, 0) / draws);
    const fourStandardErrors = 4 * std[column] * Math.sqrt(2 / draws);
    expect(Math.abs(average - mean[column])).toBeLessThanOrEqual(fourStandardErrors);
    expect(Math.abs(spread - std[column])).toBeLessThanOrEqual(fourStandardErrors);
  }
});
