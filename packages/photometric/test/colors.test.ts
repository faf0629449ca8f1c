import { readFileSync } from 'node:fs';
import { applyTransform, place, type Transform, translation } from '@maskline/core';
import * as photometric from '@maskline/photometric';
import {
  blur,
  brightness,
  colorJitter,
  contrast,
  grayscale,
  hsvGains,
  photometricDistort,
} from '@maskline/photometric';
import { describe, expect, it } from 'vitest';
import { fixedSteps, largestGap, pixelsAfter, rawSample, run, type Steps } from './steps.js';

const fixture = JSON.parse(readFileSync(new URL('fixtures/colors.json', import.meta.url), 'utf8'));
const cases: { steps: Steps; floats: string; bytes: string }[] = fixture.cases;
const bytesOf = (text: string) => Buffer.from(text, 'base64');
const noise = rawSample(fixture.width, fixture.height, bytesOf(fixture.source));

const overSeeds = (count: number, step: Transform, sample = noise) =>
  Promise.all(Array.from({ length: count }, (_, seed) => pixelsAfter(step, sample, seed)));

function expectSpan(values: number[], low: number, high: number, within: number) {
  expect(Math.abs(Math.min(...values) - low)).toBeLessThanOrEqual(within);
  expect(Math.abs(Math.max(...values) - high)).toBeLessThanOrEqual(within);
}

describe('against torchvision', () => {
  it.each(cases)('$steps', async ({ steps, floats, bytes }) => {
    const ours = await pixelsAfter(fixedSteps(steps), noise);
    expect(largestGap(ours, bytesOf(floats))).toBeLessThanOrEqual(1);
    if (steps.length === 1) expect(largestGap(ours, bytesOf(bytes))).toBeLessThanOrEqual(2);
  });
});

const four = { brightness: [1.3, 1.3], contrast: [1.4, 1.4], saturation: [0.6, 0.6], hue: [0.05, 0.05] } as const;
const twoOrders = cases.slice(-2).map(({ floats }) => bytesOf(floats));
const orderOf = (ours: Uint8Array) => twoOrders.findIndex((theirs) => largestGap(ours, theirs) <= 1);

describe('colorJitter', () => {
  it('takes its steps in any order', async () => {
    expect(new Set((await overSeeds(100, colorJitter(four))).map(orderOf))).toEqual(new Set([0, 1, -1]));
  });

  it('reads a number as a spread, which stops at 0', async () => {
    const gray = rawSample(1, 1, [100, 100, 100]);
    const reds = async (spread: number) =>
      (await overSeeds(200, colorJitter({ brightness: spread }), gray)).map(([red]) => red);
    expectSpan(await reds(0.4), 60, 140, 3);
    const wide = await reds(1.5);
    expectSpan(wide, 0, 250, 6);
    expect(wide.filter((red) => red === 0).length).toBeLessThan(5);
  });
});

describe('photometricDistort', () => {
  it('has contrast first or last, as torchvision has', async () => {
    const results = await overSeeds(12, photometricDistort({ ...four, probability: 1, shuffleChannels: false }));
    expect(new Set(results.map(orderOf))).toEqual(new Set([0, 1]));
  });

  it('shuffles channels, and makes each change by its own chance', async () => {
    const still = { contrast: [1, 1], saturation: [1, 1], hue: [0, 0] } as const;
    const step = photometricDistort({ ...still, brightness: [2, 2] });
    const results = await overSeeds(200, step, rawSample(1, 1, [10, 30, 50]));
    expect(new Set(results.map(String)).size).toBe(2 * 6);
    expect(results.filter((pixel) => pixel.includes(100)).length / 200).toBeCloseTo(0.5, 0.7);
  });

  it("gives YOLACT's result where that stays within 0..255", async () => {
    const amounts = {
      brightness: [-20, -20],
      contrast: [1.4, 1.4],
      saturation: [1.3, 1.3],
      hue: [-0.04, -0.04],
    } as const;
    const step = photometricDistort({ convention: 'yolact', probability: 1, ...amounts });
    for (const ours of await overSeeds(4, step, rawSample(17, 11, bytesOf(fixture.midTones)))) {
      expect(largestGap(ours, bytesOf(fixture.yolact))).toBeLessThanOrEqual(1);
    }
  });

  it("adds up to 32 levels in YOLACT's convention", async () => {
    const step = photometricDistort({ convention: 'yolact', contrast: [1, 1] });
    const results = await overSeeds(300, step, rawSample(1, 1, [100, 100, 100]));
    expectSpan(
      results.map(([red]) => red),
      68,
      132,
      2,
    );
  });
});

it('hsvGains spans the three ranges, each by itself', async () => {
  const pixel = rawSample(1, 1, [150, 75, 75]);
  const vary = (options: object) => overSeeds(200, hsvGains({ hue: 0, saturation: 0, value: 0, ...options }), pixel);
  const byValue = await vary({ value: undefined });
  expectSpan(
    byValue.map(([red]) => red),
    90,
    210,
    3,
  );
  expect(byValue.every(([red, green]) => Math.abs(red - 2 * green) <= 1)).toBe(true);
  expectSpan(
    (await vary({ saturation: undefined })).map(([red, green]) => red - green),
    22.5,
    127.5,
    3,
  );
  // A sixth of a turn from red raises green, or blue, by the whole 75 levels.
  expectSpan(
    (await vary({ hue: 0.1 })).map(([, green, blue]) => green - blue),
    -45,
    45,
    2,
  );
});

it("contrast uses the mean of the sample as it is now, and a large image's fine stripes do not mislead it", async () => {
  const stripes = Array.from({ length: 3 * 512 * 256 }, (_, at) => (Math.floor(at / 3) % 4 === 0 ? 200 : 0));
  const padded = place(
    rawSample(512, 256, stripes),
    translation(0, 0),
    { width: 512, height: 512 },
    { fill: [90, 90, 90] },
  );
  const flat = await pixelsAfter(
    fixedSteps([
      ['brightness', 0.5],
      ['contrast', 0],
    ]),
    padded,
  );
  expect(new Set(flat)).toEqual(new Set([(50 + 90) / 2 / 2]));
});

it('colour changes stay lazy, and leave labels and later padding alone', async () => {
  const sample = rawSample(2, 1, [9, 9, 9, 200, 0, 0], [{ label: 1, box: [0, 0, 1, 1] }]);
  const changed = await run(colorJitter(four), sample);
  expect(changed.layers).toMatchObject([{ picture: sample.source.picture, colors: { length: 4 } }]);
  expect(changed.instances).toBe(sample.instances);
  expect(changed.context.tally.droppedInstances).toEqual({});
  const padded = place(changed, translation(1, 0), { width: 3, height: 1 }, { fill: [1, 2, 3] });
  expect((await pixelsAfter((stream) => stream, padded)).slice(0, 3)).toEqual(Uint8Array.of(1, 2, 3));
});

it("blur's default kernel holds the whole bell", async () => {
  const wide = await pixelsAfter(blur({ sigma: [1.5, 1.5], size: 21 }), noise);
  expect(largestGap(await pixelsAfter(blur({ sigma: [1.5, 1.5] }), noise), wide)).toBeLessThanOrEqual(1);
});

it.each([blur, grayscale])('%o acts on the share of samples that it is given', async (make) => {
  const results = await overSeeds(200, make({ probability: 0.25, ...(make === blur && { sigma: [1, 2] }) }));
  const changed = results.filter((pixels) => largestGap(pixels, bytesOf(fixture.source)) > 0);
  expect(changed.length / 200).toBeCloseTo(0.25, 0.7);
});

it('a fixed amount needs no seed', async () => {
  await expect(applyTransform(contrast({ range: [2, 2] }), noise)).resolves.toHaveLength(1);
  await expect(applyTransform(contrast(), noise)).rejects.toMatchObject({ code: 'NOT_SEEDED' });
});

describe.each(Object.entries(photometric))('%s', (name, make) => {
  it('refuses a normalised sample, whatever it draws', async () => {
    const normalized = { ...noise, normalization: { mean: [0, 0, 0], std: [1, 1, 1], order: 'rgb' } } as const;
    const step = make(['blur', 'erase', 'grayscale', 'photometricDistort'].includes(name) ? { probability: 0 } : {});
    await expect(run(step, normalized)).rejects.toMatchObject({ code: 'ALREADY_NORMALIZED', stage: name });
  });

  it('refuses unknown options and a bare number', () => {
    expect(() => make({ p: 1 } as never)).toThrow(`${name}: unknown option p`);
    expect(() => make(0.4 as never)).toThrow(`${name}: options must be an object`);
  });
});

it.each<[() => unknown, string]>([
  [() => brightness({ range: [2, 1] }), 'range must be [low, high]'],
  [() => photometric.hue({ range: [-18, 18] }), 'from -0.5 to 0.5'],
  [() => colorJitter({ hue: 0.6 }), 'hue must be a number from 0 to 0.5'],
  [() => photometricDistort({ brightness: [-32, 32] }), 'brightness must be'],
  [() => hsvGains({ value: 40 }), 'value must be a number from 0 to 1'],
  [() => blur({ size: 4 }), 'size must be odd'],
  [() => photometric.erase({ area: [0, 0.5] }), 'above 0'],
  [() => photometric.erase({ fill: 'random' as never }), 'fill must be'],
])('refuses a wrong option (%#)', (make, message) => {
  expect(make).toThrow(message);
});
