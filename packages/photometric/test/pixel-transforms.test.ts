import type { Transform } from '@maskline/core';
import * as color from '@maskline/photometric';
import { renderInto } from '@maskline/pixels';
import { describe, expect, it } from 'vitest';
import { only, pixelsAfter, rawSample, run } from './steps.js';

const flat = (width: number, height: number, level: number, instances = [] as Parameters<typeof rawSample>[3]) =>
  rawSample(width, height, new Uint8Array(3 * width * height).fill(level), instances);
const meanOf = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const overSeeds = async (count: number, measure: (seed: number) => Promise<number>) =>
  [...new Set(await Promise.all(Array.from({ length: count }, (_, seed) => measure(seed))))].sort((a, b) => a - b);

describe('changes to each pixel alone', () => {
  it('leave the picture to the final render', async () => {
    const sample = flat(2, 2, 9);
    for (const step of [color.brightnessContrast(), color.hsvShifts(), color.gamma()]) {
      const [layer] = (await run(step, sample)).layers;
      expect(layer.colors).toHaveLength(1);
      expect({ ...layer, colors: [] }).toEqual(sample.layers[0]);
    }
  });

  it.each([0.01, 0.45, 2.2, 10])('raise every level to the power %d, within a twentieth of a level', async (power) => {
    const ramp = rawSample(
      256,
      1,
      Array.from({ length: 768 }, (_, i) => Math.floor(i / 3)),
    );
    const data = new Float32Array(768);
    await renderInto(await run(color.gamma({ range: only(power) }), ramp), {
      data,
      width: 256,
      height: 1,
      layout: 'hwc',
    });
    const gaps = data.map((level, i) => Math.abs(level - 255 * (Math.floor(i / 3) / 255) ** power));
    expect(Math.max(...gaps)).toBeLessThan(0.05);
  });

  it('add saturation and value, but give grey no hue', async () => {
    const step = color.hsvShifts({ hue: only(0), saturation: only(0.25), value: only(40 / 255) });
    const levels = await pixelsAfter(step, rawSample(3, 1, [0, 0, 0, 90, 90, 90, 160, 120, 80]));
    expect([...levels]).toEqual([40, 40, 40, 130, 130, 130, 200, 125, 50]);
  });

  it.each([
    [0.2, [51, 153, 255]],
    [-0.2, [0, 128, 255]],
  ])('avoid clipping at a brightness of %d', async (share, expected) => {
    const step = color.brightnessContrast({ brightness: only(share), contrast: only(1.5), avoidClipping: true });
    expect([...(await pixelsAfter(step, rawSample(1, 1, [0, 128, 255])))]).toEqual(expected);
  });
});

describe('gaussianNoise', () => {
  it('is normal, with the given mean and sigma, and no tie between neighbours', async () => {
    const levels = await pixelsAfter(color.gaussianNoise({ sigma: only(20), mean: only(-8) }), flat(101, 100, 128));
    const scores = [...levels].map((level) => (level - 120) / 20);
    const moment = (power: number) => meanOf(scores.map((score) => score ** power));
    expect(Math.abs(moment(1))).toBeLessThan(0.02);
    expect(Math.abs(moment(2) - 1)).toBeLessThan(0.03);
    expect(Math.abs(moment(4) - 3)).toBeLessThan(0.2);
    for (const lag of [1, 3, 303]) {
      expect(Math.abs(meanOf(scores.slice(lag).map((score, i) => score * scores[i])))).toBeLessThan(0.02);
    }
  });

  it.each([1, 0.5])('keeps grey when channels share it, at a resolution of %d', async (resolution) => {
    const levels = await pixelsAfter(color.gaussianNoise({ perChannel: false, resolution }), flat(9, 7, 128));
    expect(levels).toEqual(levels.map((_, i) => levels[i - (i % 3)]));
    expect(new Set(levels).size).toBeGreaterThan(5);
  });
});

it('draws every odd size of a blur, and no other', async () => {
  const dot = rawSample(
    15,
    1,
    Array.from({ length: 45 }, (_, i) => (i === 21 ? 255 : 0)),
  );
  const spread = async (seed: number) => (await pixelsAfter(color.boxBlur(), dot, seed)).filter(Boolean).length;
  expect(await overSeeds(30, spread)).toEqual([3, 5, 7]);
});

describe('eraseHoles', () => {
  const painted = async (step: Transform, seed = 0) =>
    (await pixelsAfter(step, flat(20, 10, 9), seed)).filter((level) => level !== 9).length / 3;

  it('draws counts and sizes with both ends, inside the image', async () => {
    const holes = async (seed: number) =>
      (await run(color.eraseHoles({ count: [0, 2] }), flat(20, 10, 9), seed)).layers.length - 1;
    expect(await overSeeds(30, holes)).toEqual([0, 1, 2]);
    const inPixels = color.eraseHoles({ count: only(1), width: [2, 4], height: [30, 40], unit: 'pixels' });
    expect(await overSeeds(30, (seed) => painted(inPixels, seed))).toEqual([20, 30, 40]);
    expect(await painted(color.eraseHoles({ count: only(1), width: only(0.29), height: only(0.39) }))).toBe(15);
  });

  it('drops what holes cover only together, unless labels are kept', async () => {
    const options = { count: only(40), width: only(2), height: only(2), unit: 'pixels' } as const;
    const sample = () => flat(4, 2, 9, [{ label: 0, box: [0, 0, 4, 2] }]);
    expect((await run(color.eraseHoles(options), sample())).instances).toEqual([]);
    expect((await run(color.eraseHoles({ ...options, labels: 'keep' }), sample())).instances).toHaveLength(1);
    const one = await run(color.eraseHoles({ ...options, count: only(1), lowerVisibility: true }), sample());
    expect(one.instances[0].visibility).toBe(0.5);
  });

  it('gives each hole its own colour', async () => {
    const { layers } = await run(color.eraseHoles({ count: only(3), fill: 'random-color' }), flat(20, 10, 9));
    expect(new Set(layers.flatMap((layer) => (layer.kind === 'fill' ? [layer.color.join()] : []))).size).toBe(3);
  });
});

describe.each([
  ['boxBlur', { size: [2, 5] }],
  ['brightnessContrast', { relativeTo: 'black' }],
  ['clahe', { columns: 0 }],
  ['eraseHoles', { width: [8, 16] }],
  ['gamma', { range: [80, 120] }],
  ['gaussianNoise', { sigma: [-1, 1] }],
  ['hsvShifts', { hue: [-20, 20] }],
  ['medianBlur', { size: 3 }],
  ['motionBlur', { bias: [0, 2] }],
  ['recompress', { quality: [0.5, 0.9] }],
  ['sharpen', { size: 4 }],
] as const)('%s', (name, wrong) => {
  const make = color[name] as (options?: object) => Transform;

  it('names a wrong option', () => {
    expect(() => make(wrong)).toThrow(`${Object.keys(wrong)[0]} must be`);
    expect(() => make({ p: 1 })).toThrow('unknown option p');
  });

  it('takes an image of one pixel, and does nothing at a probability of 0', async () => {
    const sample = flat(1, 1, 9);
    expect(await pixelsAfter(make(), sample)).toHaveLength(3);
    expect((await run(make({ probability: 0 }), sample)).layers).toBe(sample.layers);
  });
});
