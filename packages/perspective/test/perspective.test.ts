import { readFileSync } from 'node:fs';
import { applyTransform, createRandom, createSample, fillMask, seeded } from '@maskline/core';
import { checkTransform } from '@maskline/core/testing';
import { fromBitmap, toBitmap } from '@maskline/masks';
import { render, warp } from '@maskline/pixels';
import fc from 'fast-check';
import { pipe } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { inverse, project } from '../dist/homography.js';
import { perspective } from '../dist/index.js';
import { drawCorners, viewOf } from '../dist/view.js';

const fixture = JSON.parse(readFileSync(new URL('fixtures/albumentations.json', import.meta.url), 'utf8'));
const { source } = fixture;

const bytesOf = (text) => new Uint8Array(Buffer.from(text, 'base64'));
function bitsOf(text, { width, height }) {
  const packed = bytesOf(text);
  return Uint8Array.from({ length: width * height }, (_, i) => (packed[i >> 3] >> (7 - (i & 7))) & 1);
}
const near = (values) => values.map((value) => expect.closeTo(value, 2));

function labelled() {
  const { width, height } = source;
  const instances = fixture.boxes.map((box) => ({ label: 0, box }));
  instances[0].shape = fromBitmap(bitsOf(source.mask, source), source);
  instances[0].keypoints = fixture.keypoints.flatMap((point) => [...point, 2]);
  return createSample({ picture: { kind: 'raw', width, height, data: bytesOf(source.pixels) }, instances });
}

const run = async (options, sample = labelled(), seed = 0) =>
  (await applyTransform(pipe(seeded(seed), perspective({ probability: 1, ...options })), sample))[0];

describe('perspective', () => {
  it.each(fixture.cases)('equals Albumentations with keepSize $keepSize and fitOutput $fitOutput', async (expected) => {
    const { toSample, size } = viewOf(expected.corners, source, expected.keepSize, expected.fitOutput);
    expect(size).toEqual(expected.size);
    const result = await warp(labelled(), (x, y) => project(toSample, x, y), size, { fill: fixture.fill });

    expect(result.instances.map(({ id }) => id)).toEqual(expected.ids);
    expect(result.instances.map(({ box }) => box)).toEqual(expected.boxes.map(near));
    const shows = ([x, y]) => x >= 0 && y >= 0 && x <= size.width && y <= size.height;
    const keypoints = expected.keypoints.flatMap((point) => (shows(point) ? [...point, 2] : [0, 0, 0]));
    expect(result.instances[0].keypoints).toEqual(near(keypoints));

    // Within a 20th of a pixel of an edge, either side is right.
    const onBorder = (pixel) =>
      project(toSample, (pixel % size.width) + 0.5, Math.floor(pixel / size.width) + 0.5).some(
        (value) => Math.abs(value - Math.round(value)) < 0.05,
      );
    const mask = bitsOf(expected.mask, size);
    const bitmap = toBitmap(fillMask(result.instances[0].mask, result));
    expect([...mask.keys()].filter((pixel) => mask[pixel] !== bitmap[pixel] && !onBorder(pixel))).toEqual([]);
    const pixels = bytesOf(expected.pixels);
    const errors = Array.from((await render(result)).data, (level, at) => Math.abs(level - pixels[at]));
    expect(Math.max(...errors.filter((_, at) => !onBorder(Math.floor(at / 3))))).toBeLessThanOrEqual(3);
    expect(errors.filter((error) => error > 1).length / errors.length).toBeLessThan(0.02);
  });

  it.each(fixture.spreads)('draws as Albumentations does at a scale of $scale', ({ scale, mean, deviation }) => {
    const random = createRandom(1);
    const draws = Array.from({ length: 3000 }, () => {
      const { size, toSample } = viewOf(drawCorners(source, random.between(...scale), random), source, false, false);
      return [size.width, size.height, ...project(inverse(toSample), source.width / 2, source.height / 2)];
    });
    const average = (of) => draws.reduce((sum, draw) => sum + of(draw), 0) / draws.length;
    for (const column of mean.keys()) {
      expect(Math.abs(average((draw) => draw[column]) - mean[column])).toBeLessThan(0.07 * deviation[column]);
      const spread = Math.sqrt(average((draw) => (draw[column] - mean[column]) ** 2));
      expect(Math.abs(spread / deviation[column] - 1)).toBeLessThan(0.07);
    }
  });

  it.each([{}, { keepSize: false, fitOutput: true, fill: 114 }])('passes the shared checks with %o', (options) =>
    checkTransform(() => perspective({ probability: 1, ...options }), { render, strict: true, seeds: 1 }),
  );

  it('shows only the image, or with fitOutput all of it, at any size and scale', () => {
    const side = fc.integer({ min: 1, max: 40 });
    const property = async (width, height, scale, keepSize, fitOutput, seed) => {
      const picture = { kind: 'raw', width, height, data: new Uint8Array(3 * width * height).fill(9) };
      const sample = createSample({ picture, instances: [{ label: 0, box: [0, 0, width, height] }] });
      const result = await run({ scale: [scale, scale], keepSize, fitOutput, fill: 200 }, sample, seed);
      if (keepSize) expect(result).toMatchObject({ width, height });
      if (fitOutput) {
        expect(result.width).toBeLessThanOrEqual(8 * width);
        expect(result.instances[0].visibility).toBeCloseTo(1, 3);
      } else {
        // A slanted side can be longer than the image's, and then the canvas reaches past the corners.
        if (keepSize || result.width > width || result.height > height) return;
        expect([...new Set((await render(result)).data)]).toEqual([9]);
      }
      expect(result.instances[0].box).toEqual(near([0, 0, result.width, result.height]));
    };
    const scales = fc.constantFrom(0.05, 0.1, 0.3, 5);
    const inputs = [side, side, scales, fc.boolean(), fc.boolean(), fc.nat()] as const;
    return fc.assert(fc.asyncProperty(...inputs, property), { seed: 1, numRuns: 60 });
  });

  it('paints the fill around a fitted image, and leaves a sample alone when it does not act', async () => {
    const { data } = await render(await run({ fitOutput: true, fill: [1, 2, 255], scale: [0.2, 0.2] }));
    expect(data.join()).toContain('1,2,255,1,2,255');
    const sample = labelled();
    expect(await run({ probability: 0 }, sample)).toMatchObject({ layers: sample.layers, matrix: sample.matrix });
  });

  it.each([{ scale: 0.1 }, { scale: [0.2, 0.1] }, { keepSize: 1 }, { fitOutput: 'yes' }, { fill: 300 }, { p: 1 }])(
    'refuses %o',
    (options) => expect(() => perspective(options)).toThrow(Object.keys(options)[0]),
  );
});
