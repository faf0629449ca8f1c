import { IDENTITY, moveBox, movePoint } from '@maskline/core';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decodeFile, fixture, pillow, summarize } from './decode-support.js';

const SHRINKS = [2, 4, 8];

test.each(Object.keys(pillow.reduced))('%s reduced equals Pillow’s draft', async (name) => {
  for (const shrink of SHRINKS) {
    const possible = /422|440/.test(name) ? Math.min(shrink, 4) : shrink;
    expect(summarize(await decodeFile(fixture(name), {}, { shrink }))).toEqual(pillow.reduced[name][possible]);
  }
});

test.each(['progressive.jpg', 'alpha.png'])('%s stays at full size', async (name) => {
  const decoded = await decodeFile(fixture(name), {}, { shrink: 4 });
  expect(summarize(decoded)).toEqual(pillow.pixels[name]);
  expect(decoded.toPicture).toEqual(IDENTITY);
});

/** Soft marks, one in each channel, near three corners and off the block grid. */
function markedJpeg(width: number, height: number, orientation: number, chromaSubsampling: string) {
  const centres = [
    [37.3, 41.6],
    [width - 42.2, 38.9],
    [44.5, height - 39.1],
  ];
  const data = Uint8Array.from({ length: width * height * 3 }, (_, i) => {
    const [x, y] = [(Math.floor(i / 3) % width) + 0.5, Math.floor(i / 3 / width) + 0.5];
    const [cx, cy] = centres[i % 3];
    return Math.round(230 * Math.exp(-((x - cx) ** 2 + (y - cy) ** 2) / (2 * 9 ** 2)));
  });
  return sharp(data, { raw: { width, height, channels: 3 } })
    .withMetadata({ orientation })
    .jpeg({ quality: 100, chromaSubsampling })
    .toBuffer();
}

/** A mark's centre of mass in picture coordinates. */
function findMark({ width, data, toPicture }, channel: number) {
  let [mass, x, y] = [0, 0, 0];
  for (let pixel = 0; pixel < data.length / 3; pixel++) {
    const level = data[pixel * 3 + channel];
    const weight = level > 3 ? level : 0;
    mass += weight;
    x += weight * ((pixel % width) + 0.5);
    y += weight * (Math.floor(pixel / width) + 0.5);
  }
  return movePoint(toPicture, x / mass, y / mass);
}

test.each([1, 2, 3, 4, 5, 6, 7, 8])('marks stay in place at odd sizes under orientation %i', async (orientation) => {
  const bytes = await markedJpeg(203, 145, orientation, orientation % 2 ? '4:2:0' : '4:4:4');
  const full = await decodeFile(bytes);
  for (const shrink of SHRINKS) {
    const reduced = await decodeFile(bytes, {}, { shrink });
    expect(reduced.width).toBe(Math.ceil(full.width / shrink));
    for (const channel of [0, 1, 2]) {
      const [[x, y], [fullX, fullY]] = [findMark(reduced, channel), findMark(full, channel)];
      expect(Math.hypot(x - fullX, y - fullY)).toBeLessThan(0.15);
    }
    const [left, top, right, bottom] = moveBox(reduced.toPicture, [0, 0, reduced.width, reduced.height]);
    for (const overhang of [0 - left, 0 - top, right - full.width, bottom - full.height]) {
      expect(overhang).toBeGreaterThanOrEqual(0);
      expect(overhang).toBeLessThan(shrink);
    }
  }
});
