import { readFileSync } from 'node:fs';
import { canvasOutline, chain, changeColors, createSample, IDENTITY, mirrorX, mirrorY, place } from '@maskline/core';
import { rotation, type Sample, scaling, translation } from '@maskline/core';
import { gaussianBlur, mapPixels, render, renderInto } from '@maskline/pixels';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { largestGap, noise, painted, plainRender } from './render-support.js';

const sampleOf = (picture) => createSample({ picture });
const resized = (sample: Sample, width: number, height: number, antialias = true) =>
  place(sample, scaling(width / sample.width, height / sample.height), { width, height }, { antialias });
const channel = ({ data }, c: number) => [...data].filter((_, i) => i % 3 === c);

async function floats(sample: Sample) {
  const data = new Float32Array(3 * sample.width * sample.height).fill(NaN);
  await renderInto(sample, { data, width: sample.width, height: sample.height, layout: 'hwc' });
  return data;
}

// Fractions that put no pixel centre exactly on a picture's edge.
const offset = fc.integer({ min: -40, max: 40 }).map((tenths) => tenths / 10 + 0.0137);
const side = fc.integer({ min: 1, max: 45 });

describe('resampling', () => {
  it('copies unmoved pixels exactly', async () => {
    const picture = noise(67, 31);
    expect((await render(sampleOf(picture))).data).toEqual(picture.data);
  });

  it('enlarges about pixel centres', async () => {
    const row = painted(6, 1, (x) => [[0, 0, 200, 200, 0, 0][x], 0, 0]);
    expect(channel(await render(resized(row, 12, 1)), 0)).toEqual([0, 0, 0, 50, 150, 200, 200, 150, 50, 0, 0, 0]);
  });

  it('equals the plain reference for any scale, flip and shift', async () => {
    const scale = fc.constantFrom(0.03, 0.11, 0.21, 0.26, 0.4, 0.5, 0.86, 1, 1.3, 2, 3.7, -0.15, -0.7, -1, -2.2);
    const cases = fc.tuple(side, side, side, side, scale, scale, offset, offset, fc.boolean(), fc.boolean());
    const property = fc.asyncProperty(cases, async ([w, h, width, height, sx, sy, dx, dy, antialias, turned]) => {
      const picture = noise(2 * w, h);
      const centred = chain(translation(-w, -h / 2), scaling(sx, sy), rotation(turned ? 90 : 0));
      const matrix = chain(centred, translation(width / 2 + dx, height / 2 + dy));
      const actual = await floats(place(sampleOf(picture), matrix, { width, height }, { antialias }));
      expect(largestGap(actual, plainRender(picture, matrix, { width, height }, antialias))).toBeLessThan(0.1);
    });
    await fc.assert(property, { seed: 1, numRuns: 250 });
  });

  it('equals the plain reference for any turn and shear', async () => {
    const cases = fc.tuple(side, side, fc.integer({ min: 1, max: 359 }), offset, offset);
    const property = fc.asyncProperty(cases, async ([w, h, degrees, dx, dy]) => {
      const picture = noise(w, h);
      const size = { width: 37, height: 29 };
      const turned = chain(translation(-w / 2, -h / 2), [1.2, dx / 8, 0, 0, 0.9, 0], rotation(degrees));
      const matrix = chain(turned, translation(18 + dx, 14 + dy));
      const actual = await floats(place(sampleOf(picture), matrix, size, { antialias: false }));
      expect(largestGap(actual, plainRender(picture, matrix, size, false))).toBeLessThan(0.1);
    });
    await fc.assert(property, { seed: 2, numRuns: 80 });
  });

  it('averages a turned picture that shrinks', async () => {
    const stripes = painted(200, 200, (x) => [x % 2 ? 255 : 0, 0, 0]);
    const matrix = chain(translation(-100, -100), scaling(0.23), rotation(30), translation(8, 8));
    const levels = channel(await render(place(stripes, matrix, { width: 16, height: 16 })), 0);
    expect(largestGap(levels, Array(256).fill(127.5))).toBeLessThan(6);
  });

  const fixtures = JSON.parse(readFileSync(new URL('fixtures/resample.json', import.meta.url), 'utf8'));
  const bytes = (base64: string) => new Uint8Array(Buffer.from(base64, 'base64'));
  const source = { kind: 'raw' as const, ...fixtures.source, data: bytes(fixtures.source.data) };

  it.each(fixtures.resized)('is within a level of torch and OpenCV at $width x $height', async (peer) => {
    const ours = async (antialias) =>
      (await render(resized(sampleOf(source), peer.width, peer.height, antialias))).data;
    expect(largestGap(await ours(true), bytes(peer.torch))).toBeLessThanOrEqual(1);
    expect(largestGap(await ours(false), bytes(peer.opencv))).toBeLessThanOrEqual(1);
  });

  it.each(fixtures.blurred)('blurs within a level of torchvision with size $size', ({ size, sigma, data }) => {
    expect(largestGap(gaussianBlur(source, { size, sigma }).data, bytes(data))).toBeLessThanOrEqual(1);
  });

  it('blurs a picture that is smaller than the kernel', async () => {
    const flat = await render(painted(2, 1, () => [9, 99, 199]));
    expect(gaussianBlur(flat, { size: 9, sigma: 2 }).data).toEqual(flat.data);
  });
});

describe('composition', () => {
  const redThenBlue = painted(40, 40, (x) => (x < 20 ? [255, 0, 0] : [0, 0, 255]));
  const redHalf = place(redThenBlue, IDENTITY, { width: 20, height: 40 });

  it.each([
    ['enlarging', resized(redHalf, 70, 70)],
    ['shrinking', resized(redHalf, 3, 7)],
    ['zooming out', place(redHalf, translation(5, 5), { width: 60, height: 60 })],
    ['turning', place(redHalf, rotation(-20), { width: 60, height: 60 })],
  ])('never shows what a crop removed, after %s', async (_, sample) => {
    const picture = await render(sample);
    expect(Math.max(...channel(picture, 0))).toBe(255);
    expect(Math.max(...channel(picture, 2))).toBe(0);
  });

  it('never shows what a crop of a turned picture removed', async () => {
    const diagonal = painted(120, 120, (x, y) => (x + y < 122 ? [255, 0, 0] : [0, 0, 255]));
    const upright = chain(translation(-60, -60), rotation(45), translation(30, 30));
    const picture = await render(resized(place(diagonal, upright, { width: 30, height: 60 }), 3, 6));
    expect(channel(picture, 0)).toEqual(Array(18).fill(255));
  });

  it('gives a crop of a resized picture the same pixels as the whole', async () => {
    const whole = resized(sampleOf(noise(50, 40)), 21, 17);
    const { data } = await render(whole);
    const part = await render(place(whole, translation(-5, -3), { width: 9, height: 1 }));
    expect(part.data).toEqual(data.slice(3 * (3 * 21 + 5), 3 * (3 * 21 + 14)));
  });

  it('loses nothing by shrinking and enlarging, or flipping twice', async () => {
    const picture = noise(48, 36);
    const back = resized(resized(sampleOf(picture), 5, 7), 48, 36);
    const flips = [mirrorX(48), mirrorY(36), mirrorX(48), mirrorY(36)];
    expect((await render(flips.reduce((sample, flip) => place(sample, flip, sample), back))).data).toEqual(
      picture.data,
    );
  });

  it('colours only the layers that are already there', async () => {
    const halve = { kind: 'linear' as const, matrix: [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0] };
    const padded = (sample) => place(sample, IDENTITY, { width: sample.width + 1, height: 1 }, { fill: [100, 0, 0] });
    const sample = padded(changeColors(padded(painted(1, 1, () => [200, 0, 0])), halve));
    expect(channel(await render(sample), 0)).toEqual([100, 50, 100]);
  });

  it('turns hues and scales saturation and value', async () => {
    const hsv = (hueShift, saturationGain, valueGain) =>
      render(
        changeColors(
          painted(1, 1, () => [200, 100, 50]),
          { kind: 'hsv', hueShift, saturationGain, valueGain },
        ),
      );
    expect([...(await hsv(1 / 3, 1, 1)).data]).toEqual([50, 200, 100]);
    expect([...(await hsv(-1 / 3, 1, 0.5)).data]).toEqual([50, 25, 100]);
    expect([...(await hsv(0, 0, 2)).data]).toEqual([255, 255, 255]);
  });

  it('blends a group as one, and only on its alpha', async () => {
    const below = painted(9, 1, () => [100, 0, 0]);
    const above = place(
      painted(5, 1, () => [200, 0, 0]),
      IDENTITY,
      below,
      { fill: [20, 0, 0] },
    );
    const clip = canvasOutline(below);
    const shape = { width: 9, height: 1, counts: Int32Array.of(1, 7, 1) };
    const alpha = [{ shape, matrix: IDENTITY, clip, occluders: [] }];
    const group = { kind: 'group' as const, layers: above.layers, clip, colors: [], opacity: 0.25, alpha };
    const picture = await render({ ...below, layers: [...below.layers, group] });
    expect(channel(picture, 0)).toEqual([100, 125, 125, 125, 125, 80, 80, 80, 100]);
  });

  it('lets mapPixels edit a copy, but not change the size', async () => {
    const picture = noise(4, 3);
    const cleared = await mapPixels(sampleOf(picture), (copy) => ({ ...copy, data: copy.data.fill(7) }));
    expect((await render(cleared)).data).toEqual(new Uint8Array(36).fill(7));
    expect(picture).toEqual(noise(4, 3));
    await expect(mapPixels(cleared, () => noise(3, 4))).rejects.toMatchObject({ code: 'SIZE_MISMATCH' });
  });
});

describe('targets', () => {
  const kinds = [Float32Array, Uint8Array].flatMap((array) =>
    ['chw', 'hwc'].flatMap((layout) => ['rgb', 'bgr'].map((order) => ({ array, type: array.name, layout, order }))),
  );

  it.each(kinds)('writes every value of $type $layout $order, and no other', async ({ array, layout, order }) => {
    const picture = noise(301, 157);
    const [width, height] = [319, 161];
    const statistics = array === Uint8Array ? {} : { mean: [9, 99, 199], std: [2, 4, 8] };
    const { mean = [0, 0, 0], std = [1, 1, 1] } = statistics;
    const guarded = new array(3 * width * height + 2).fill(77);
    await renderInto(sampleOf(picture), { data: guarded.subarray(1, -1), width, height, layout, order, ...statistics });

    const expected = new Float64Array(3 * width * height);
    picture.data.forEach((level, i) => {
      const c = order === 'rgb' ? i % 3 : 2 - (i % 3);
      const pixel = Math.floor(i / 3 / 301) * width + (Math.floor(i / 3) % 301);
      expected[layout === 'chw' ? c * width * height + pixel : 3 * pixel + c] = (level - mean[c]) / std[c];
    });
    expect(largestGap(guarded, [77, ...expected, 77])).toBeLessThan(1e-4);
  });

  it('refuses a canvas that is too small', async () => {
    const target = { data: new Uint8Array(12), width: 2, height: 2, layout: 'hwc' as const };
    await expect(renderInto(sampleOf(noise(3, 2)), target)).rejects.toMatchObject({ code: 'BAD_TARGET' });
  });
});
