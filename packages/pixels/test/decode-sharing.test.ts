import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { createDecodeCache, decode, readPicture } from '@maskline/pixels';
import { expect, test } from 'vitest';
import { decodeFile, fixture, pillow, scratchFolder, summarize } from './decode-support.js';

test('one picture object is decoded once for each shrink', async () => {
  const picture = await readPicture(fixture('baseline-420.jpg'));
  const [first, second, reduced] = await Promise.all([
    decode(picture),
    decode(picture),
    decode(picture, { shrink: 2 }),
  ]);
  expect(second).toBe(first);
  expect(await decode(picture, { shrink: 2 })).toBe(reduced);
  expect([first.width, reduced.width]).toEqual([53, 27]);
});

test('a file that is replaced is read afresh', async () => {
  const file = join(scratchFolder(), 'image');
  for (const name of ['rgb.webp', 'alpha.webp', 'rgb.tif', 'grey.tif', 'progressive.jpg', 'cmyk.jpg']) {
    copyFileSync(fixture(name), file);
    expect(summarize(await decodeFile(file))).toEqual(pillow.pixels[name]);
  }
});

test('a full cache keeps what it has', async () => {
  const imageBytes = 21 * 13 * 3;
  const cache = createDecodeCache(2.5 * imageBytes);
  const epoch = async () => {
    const decoded = [];
    for (const name of ['rgb.bmp', 'rgb.tif', 'rgb.gif']) decoded.push(await decodeFile(fixture(name), {}, { cache }));
    return decoded;
  };
  const [first, second] = [await epoch(), await epoch()];
  expect(second.map((decoded, i) => decoded === first[i])).toEqual([true, true, false]);
  expect(cache.bytes).toBe(2 * imageBytes);
});

test('the cache tells options apart', async () => {
  const cache = createDecodeCache(1e6);
  for (const [name, options, shrink] of [
    ['exif-3.jpg', {}, 1],
    ['exif-3.jpg', { exif: 'ignore' }, 1],
    ['exif-3.jpg', {}, 2],
    ['exif-6.jpg', {}, 1],
    ['exif-6.jpg', { size: { width: 40, height: 20 } }, 1],
    ['sixteen-grey.png', {}, 1],
    ['sixteen-grey.png', { whiteLevel: 4095 }, 1],
  ] as const) {
    const cached = await decodeFile(fixture(name), options, { shrink, cache });
    expect(cached).toEqual(await decodeFile(fixture(name), options, { shrink }));
  }
});

test('a budget must be a number of bytes', () => {
  expect(() => createDecodeCache(-1)).toThrow(/maxBytes/);
});

test('threads that decode at once, good files and bad, each get their own answers', async () => {
  const names = ['baseline-420.jpg', 'progressive.jpg', 'alpha.png', 'rgb.webp', 'rgb.tif'];
  const source = `
    const { parentPort, workerData } = require('node:worker_threads');
    import(workerData.url).then(({ decode, readPicture }) => {
      const read = async (file) => decode(await readPicture(file));
      const cut = (file) => require('node:fs').readFileSync(file).subarray(0, 300);
      const both = (file) => Promise.all([read(file), read(cut(file)).catch((error) => error.code)]);
      return Promise.all(workerData.files.map(both));
    }).then((results) => parentPort.postMessage(results));`;
  const workerData = { url: new URL('../dist/index.js', import.meta.url).href, files: names.map(fixture) };
  const replies = await Promise.all(
    [1, 2, 3].map(() => once(new Worker(source, { eval: true, workerData }), 'message')),
  );
  for (const [results] of replies) {
    const outcomes = results.map(([decoded, code]) => [summarize(decoded), code]);
    expect(outcomes).toEqual(names.map((name) => [pillow.pixels[name], 'BROKEN_IMAGE']));
  }
});
