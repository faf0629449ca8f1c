import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decodeBaseline } from './baseline-support.js';
import { decodeFile, decodeWithLibjpeg, fixture, pillow, summarize } from './decode-support.js';

// These call the WebAssembly decoder itself: through `decode`, sharp would cover for it if it gave up.

const BASELINE = Object.keys(pillow.pixels).filter((name) => name.startsWith('baseline-'));
const LAYOUTS = ['4:4:4', '4:2:0', 'grey'];
const MUTATIONS = 150;
const NOISE = fc.sample(fc.noBias(fc.nat(255)), { seed: 1, numRuns: 40 * 40 * 3 });

function noiseJpeg(width: number, height: number, layout: string, options: object, amplitude = 256) {
  const data = Uint8Array.from(NOISE.slice(0, width * height * 3), (level) => level % amplitude);
  return sharp(data, { raw: { width, height, channels: 3 } })
    .toColourspace(layout === 'grey' ? 'b-w' : 'srgb')
    .jpeg({ chromaSubsampling: layout === 'grey' ? '4:4:4' : layout, ...options })
    .toBuffer();
}

test.each(BASELINE)('%s equals Pillow', (name) => {
  expect(summarize(decodeBaseline(readFileSync(fixture(name)), 1)!)).toEqual(pillow.pixels[name]);
});

test.each(LAYOUTS)('%s equals libjpeg at every quality', async (layout) => {
  for (let quality = 1; quality <= 100; quality++) {
    const options = { quality, optimiseCoding: quality % 2 === 0 };
    const bytes = await noiseJpeg(
      5 + ((quality * 7) % 36),
      1 + ((quality * 5) % 34),
      layout,
      options,
      256 >> (quality % 3),
    );
    expect(summarize(decodeBaseline(bytes, 1)!), `quality ${quality}`).toEqual(
      summarize(await decodeWithLibjpeg(bytes)),
    );
  }
});

test.each(LAYOUTS)('tiny %s images equal libjpeg, whichever decoder takes them', async (layout) => {
  for (let width = 1; width <= 6; width++) {
    for (let height = 1; height <= 4; height++) {
      const bytes = await noiseJpeg(width, height, layout, { quality: 95 });
      expect(summarize(await decodeFile(bytes))).toEqual(summarize(await decodeWithLibjpeg(bytes)));
    }
  }
});

test.each(['progressive.jpg', 'cmyk.jpg', 'stored-as-rgb.jpg', 'jpeg-411.jpg'])('%s is left to sharp', (name) => {
  expect(decodeBaseline(readFileSync(fixture(name)), 1)).toBeUndefined();
});

test.each(BASELINE)('%s is given up wherever it is cut, even with an end marker added', (name) => {
  const bytes = readFileSync(fixture(name));
  const end = bytes.subarray(-2);
  for (let length = 0; length < bytes.length; length += length < bytes.length - 40 ? 29 : 1) {
    const cut = bytes.subarray(0, length);
    expect(decodeBaseline(cut, 1)).toBeUndefined();
    if (length < bytes.length - 4) expect(decodeBaseline(Buffer.concat([cut, end]), 1)).toBeUndefined();
  }
});

test.each(BASELINE)('%s with bytes changed is given up, or decoded as libjpeg does', async (name) => {
  const original = readFileSync(fixture(name));
  const edit = fc.tuple(fc.nat(original.length - 1), fc.nat(255), fc.constantFrom('set', 'flip', 'insert', 'remove'));
  let decodedCount = 0;
  for (const edits of fc.sample(fc.noBias(fc.array(edit, { minLength: 1, maxLength: 3 })), {
    seed: 1,
    numRuns: MUTATIONS,
  })) {
    const values = [...original];
    for (const [at, value, kind] of edits) {
      if (kind === 'set') values[at] = value;
      if (kind === 'flip') values[at] ^= 1 << (value % 8);
      if (kind === 'insert') values.splice(at, 0, value);
      if (kind === 'remove') values.splice(at, 1);
    }
    const bytes = Buffer.from(values);
    const decoded = decodeBaseline(bytes, 1);
    if (!decoded) continue;
    decodedCount++;
    expect(summarize(decoded), JSON.stringify(edits)).toEqual(summarize(await decodeWithLibjpeg(bytes)));
  }
  expect(decodedCount).toBeGreaterThan(0);
  expect(decodedCount).toBeLessThan(MUTATIONS);
  expect(summarize(decodeBaseline(original, 1)!), 'after the damaged ones').toEqual(pillow.pixels[name]);
});
