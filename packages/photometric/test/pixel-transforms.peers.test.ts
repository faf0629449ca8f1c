import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRandom, createSample, place, type RawPicture, type Transform, translation } from '@maskline/core';
import * as color from '@maskline/photometric';
import { readPicture, render } from '@maskline/pixels';
import { expect, onTestFinished, test } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
import { only, pixelsAfter, rawSample, run } from './steps.js';

/** The tolerances are in levels. */
type Case = [step: Transform, operation: unknown[], largest: number, mean?: number];

const motion = (size: number, angle: number, bias: number, shift: number, rows: string): Case => [
  color.motionBlur({ size: only(size), angle: only(angle), bias: only(bias), shift: only(shift) }),
  ['filter', rows.split(' ').map((row) => [...row].map((cell) => Number(cell === '#')))],
  1,
];

const CASES: Case[] = [
  [color.brightnessContrast({ contrast: only(1.2), brightness: only(-0.15) }), ['brightness_contrast', 1.2, -0.15], 1],
  [
    color.brightnessContrast({ contrast: only(0.8), brightness: only(0.3), relativeTo: 'mean' }),
    ['brightness_contrast', 0.8, 0.3, true],
    1,
  ],
  ...[
    [0.1, 0.12, -0.08],
    [-0.3, -0.2, 0.2],
  ].map(([hue, saturation, value]): Case => [
    color.hsvShifts({ hue: only(hue), saturation: only(saturation), value: only(value) }),
    ['hsv_shifts', hue, saturation, value],
    1,
  ]),
  ...[0.01, 0.8, 1.2, 10].map((power): Case => [color.gamma({ range: only(power) }), ['gamma', power], 1, 0.05]),
  ...[1, 3, 7, 41].map((size): Case => [color.boxBlur({ size: only(size) }), ['box', size], 1, 0.05]),
  ...[1, 3, 5, 15, 17].map((size): Case => [color.medianBlur({ size: only(size) }), ['median', size], 0]),
  motion(3, 0, 0, 0, '... ### ...'),
  motion(5, 45, 0, 0, '..... .#... ..#.. ...#. .....'),
  motion(5, 90, 1, 0, '..... ..... ..#.. ..#.. ..#..'),
  motion(5, 0, -1, 0.5, '..... ..... ..... .###. .....'),
  [color.sharpen({ amount: only(0.4), lightness: only(0.7) }), ['sharpen', 0.4, 0.7], 1],
  [color.sharpen({ amount: only(0.6), method: 'gaussian', size: 7, sigma: 1.5 }), ['unsharp', 0.6, 7, 1.5], 1],
  [color.clahe({ clipLimit: only(2) }), ['clahe', 2, 8, 8], 8, 0.3],
  [color.clahe({ clipLimit: only(4), columns: 3, rows: 5 }), ['clahe', 4, 3, 5], 8, 0.3],
  ...[20, 90].map((quality): Case => [
    color.recompress({ quality: only(quality) }),
    ['recompress', '.jpg', quality],
    0,
  ]),
  [color.recompress({ quality: only(60), format: 'webp' }), ['recompress', '.webp', 60], 0],
];

async function expectLikeOpenCv(pictures: RawPicture[], cases: Case[]) {
  const folder = mkdtempSync(join(tmpdir(), 'maskline-pixels-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const jobs = [];
  for (const [index, picture] of pictures.entries()) {
    const source = join(folder, `source-${index}.rgb`);
    writeFileSync(source, picture.data);
    for (const [step, operation, largest, mean = largest] of cases) {
      const ours = join(folder, `${jobs.length}.rgb`);
      writeFileSync(ours, await pixelsAfter(step, createSample({ picture })));
      jobs.push({ source, ours, operation, shape: [picture.height, picture.width, 3], largest, mean });
    }
  }
  const gaps = runPeer('pixel_transforms.py', jobs);
  const misses = jobs.flatMap(({ operation, shape, largest, mean }, i) =>
    gaps[i].largest <= largest && gaps[i].mean <= mean ? [] : [JSON.stringify([operation, shape, gaps[i]])],
  );
  expect(misses).toEqual([]);
}

function speckled(width: number, height: number): RawPicture {
  const random = createRandom(width);
  return {
    kind: 'raw',
    width,
    height,
    data: Uint8Array.from({ length: 3 * width * height }, () => random.integer(0, 255)),
  };
}

test('is within the stated tolerances of OpenCV on random pixels, also where the window is the larger', async () => {
  await expectLikeOpenCv([speckled(48, 40), speckled(37, 23), speckled(11, 6)], CASES);
}, 60_000);

test('enlarges coarse noise, and paints holes, as OpenCV does', async () => {
  // Each grid row has a spare cell, so the same draws fill a picture of 6 x 4 at full resolution.
  const gray = rawSample(6, 4, new Uint8Array(72).fill(128));
  const drawn = await pixelsAfter(color.gaussianNoise({ sigma: only(20) }), gray);
  const levels = [0, 1, 2, 3].map((y) =>
    [0, 1, 2, 3, 4].map((x) => [0, 1, 2].map((c) => drawn[18 * y + 3 * x + c] - 128)),
  );
  const picture = speckled(21, 17);
  const hole = color.eraseHoles({ count: only(1), width: only(7), height: only(4), unit: 'pixels', fill: [1, 2, 3] });
  const [left, top] = (await run(hole, createSample({ picture }))).layers[1].clip as unknown as number[];
  await expectLikeOpenCv(
    [picture],
    [
      [color.gaussianNoise({ sigma: only(20), resolution: 0.25 }), ['enlarged_noise', levels], 1],
      [hole, ['rectangle', [left, top], [left + 6, top + 3], [1, 2, 3]], 0],
    ],
  );
}, 60_000);

describeShared('on real images', () => {
  test('is within the stated tolerances of OpenCV', async () => {
    const pictures = [];
    for (const name of readdirSync(sharedPath('coco/images')).sort().slice(0, 3)) {
      const sample = createSample({ picture: await readPicture(sharedPath('coco/images', name)) });
      pictures.push(await render(place(sample, translation(-100, -100), { width: 120, height: 101 })));
    }
    await expectLikeOpenCv(pictures, CASES);
  }, 60_000);
});
