import { canvasOutline, chain, createSample, place, type Sample, scaling, translation } from '@maskline/core';
import { decode, encodeImage, render, renderInto, sampleFromBytes } from '@maskline/pixels';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { largestGap, noise, painted, plainRender } from './render-support.js';

async function rendered(
  sample: Sample,
  array: typeof Float32Array | typeof Uint8Array,
  layout: 'chw' | 'hwc',
  spare = 0,
) {
  const [width, height] = [sample.width + spare, sample.height];
  const data = new array(3 * width * height).fill(77);
  await renderInto(sample, { data, width, height, layout });
  const at = (x, y, c) => data[layout === 'hwc' ? 3 * (y * width + x) + c : (c * height + y) * width + x];
  const pixel = (i) => [Math.floor(i / 3) % sample.width, Math.floor(i / 3 / sample.width), i % 3] as const;
  return Float64Array.from({ length: 3 * sample.width * height }, (_, i) => at(...pixel(i)));
}

describe('pictures side by side', () => {
  const size = { width: 61, height: 23 };
  const scale = fc.constantFrom(1, 1, -1, 0.1, 0.3, 0.55, 0.8, -0.9, 2, 1.7);
  const part = fc.tuple(scale, scale, fc.integer({ min: 0, max: 55 }), fc.integer({ min: 0, max: 20 }));
  const parts = fc.array(part, { minLength: 1, maxLength: 4 });

  /** Each part is 10 x 10 on the canvas, over a flat colour. */
  function collage(placements: [number, number, number, number][]) {
    const alone = placements.map(([sx, sy, x, y], seed) => {
      const picture = noise(Math.ceil(10 / Math.abs(sx)), Math.ceil(10 / Math.abs(sy)), seed);
      const small = place(createSample({ picture }), [sx, 0, sx < 0 ? 10 : 0, 0, sy, sy < 0 ? 10 : 0], {
        width: 10,
        height: 10,
      });
      return place(small, translation(x, y), size, { fill: [114, 9, 250] });
    });
    return { alone, all: { ...alone[0], layers: [alone[0].layers[0], ...alone.map(({ layers }) => layers.at(-1)!)] } };
  }

  it('leave their neighbours alone, as bytes and as floats', async () => {
    const property = fc.asyncProperty(parts, fc.constantFrom(Float32Array, Uint8Array), async (placements, array) => {
      const { alone, all } = collage(placements);
      const each = await Promise.all(alone.map((sample) => rendered(sample, array, 'chw')));
      const expected = each[0].map((_, i) => {
        const [x, y] = [Math.floor(i / 3) % size.width, Math.floor(i / 3 / size.width)];
        const top = placements.findLastIndex(([, , l, t]) => x >= l && x < l + 10 && y >= t && y < t + 10);
        return top < 0 ? [114, 9, 250][i % 3] : each[top][i];
      });
      expect(largestGap(await rendered(all, array, 'chw', 3), expected)).toBe(0);
    });
    await fc.assert(property, { seed: 3, numRuns: 80 });
  });

  it('give bytes that are the rounded floats, in either layout', async () => {
    const property = fc.asyncProperty(parts, async (placements) => {
      const { all } = collage(placements);
      const bytes = await rendered(all, Uint8Array, 'chw');
      expect(largestGap(bytes, await rendered(all, Float32Array, 'hwc'))).toBeLessThanOrEqual(0.5);
      expect(largestGap(bytes, await rendered(all, Uint8Array, 'hwc'))).toBe(0);
    });
    await fc.assert(property, { seed: 4, numRuns: 60 });
  });
});

describe('a picture of many blocks of rows', () => {
  const picture = noise(300, 250);

  it.each([1.3, -1.3, 0.6, -0.6, -0.05])('equals the plain reference at a vertical scale of %d', async (scale) => {
    // One column of the picture, so that the reference is quick.
    const column = { width: 1, height: 250, data: picture.data.filter((_, i) => i % 900 >= 21 && i % 900 < 24) };
    const size = { width: 1, height: Math.floor(250 * Math.abs(scale)) };
    const down = chain(scaling(1, scale), translation(0, scale < 0 ? size.height : 0));
    const sample = place(createSample({ picture }), chain(down, translation(-7, 0)), size);
    expect(largestGap(await rendered(sample, Float32Array, 'chw'), plainRender(column, down, size, true))).toBeLessThan(
      0.1,
    );
  });

  it.each([2.7, 0.8, 0.4, 0.004])('keeps a flat colour exactly at a scale of %d', async (scale) => {
    const flat = painted(300, 250, () => [1, 128, 255]);
    const sample = place(flat, scaling(scale), { width: 1, height: Math.floor(250 * scale) });
    expect(new Set(await rendered(sample, Float32Array, 'hwc'))).toEqual(new Set([1, 128, 255]));
  });

  it('rounds halves up, whether or not it is blended', async () => {
    const halved = place(
      painted(4, 1, (x) => [[0, 1, 1, 2][x], 0, 0]),
      scaling(0.5, 1),
      { width: 2, height: 1 },
      { antialias: false },
    );
    const clear = {
      kind: 'fill' as const,
      color: [0, 0, 0] as const,
      clip: canvasOutline(halved),
      colors: [],
      opacity: 1e-9,
    };
    for (const sample of [halved, { ...halved, layers: [...halved.layers, clear] }]) {
      expect([...(await render(sample)).data]).toEqual([1, 0, 0, 2, 0, 0]);
    }
  });
});

describe('many views of a picture', () => {
  const view = (sample: Sample, turn: number) =>
    place(sample, chain(scaling(turn % 2 ? 1 : -1.5), translation(turn % 2 ? -turn : 60, turn % 2 ? -3 : 40)), {
      width: 20,
      height: 16,
    });

  it('show their own picture, in whatever order they come', async () => {
    const files = await Promise.all([1, 2].map((seed) => encodeImage(noise(48, 32, seed), { format: 'jpeg' })));
    const samples = await Promise.all(files.map((file) => sampleFromBytes(file)));
    const raw = await Promise.all(
      samples.map(async ({ source }) => createSample({ picture: { ...(await decode(source.picture)), kind: 'raw' } })),
    );
    const order = [0, 0, 0, 1, 0, 1, 1, 1, 0, 0];
    const [actual, expected] = [[], []];
    for (const [turn, which] of order.entries()) actual.push(await render(view(samples[which], turn)));
    for (const [turn, which] of order.entries()) {
      const { picture } = raw[which].source;
      expected.push(await render(view(createSample({ picture: { ...picture, data: picture.data.slice() } }), turn)));
    }
    expect(actual).toEqual(expected);
  });

  it('show an edit to a raw picture', async () => {
    const picture = noise(8, 8);
    const sample = createSample({ picture });
    for (const level of [1, 2, 3, 4]) {
      picture.data.fill(level);
      expect((await render(sample)).data).toEqual(picture.data);
    }
  });
});
