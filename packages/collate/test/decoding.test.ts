import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { collator } from '@maskline/collate';
import { createBufferPool, createSample, place, scaling } from '@maskline/core';
import { encodeImage } from '@maskline/pixels';
import { afterAll, expect, it } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'maskline-collate-'));
afterAll(() => rmSync(folder, { recursive: true }));

// Sides that a reduced decode must round up, with a white square centred on (600, 300).
const [width, height] = [1003, 757];
const data = new Uint8Array(3 * width * height);
for (let y = 250; y < 350; y++) data.fill(255, 3 * (y * width + 550), 3 * (y * width + 650));
const jpeg = await encodeImage({ kind: 'raw', width, height, data }, { format: 'jpeg', quality: 95 });

async function shrunk(batches, file: string | Uint8Array) {
  const sample = createSample({ picture: { kind: 'encoded', file, width, height } });
  const prepared = await batches.prepare(place(sample, scaling(0.1), { width: 100, height: 75 }));
  return (await batches.assemble([prepared], createBufferPool().allocate)).images.data.subarray(0, 100 * 75);
}

it('decodes at reduced size without moving the content', async () => {
  const reduced = await shrunk(collator({ reducedDecode: true }), jpeg);
  const meanOf = (coordinate) =>
    reduced.reduce((sum, level, i) => sum + level * (coordinate(i) + 0.5), 0) / reduced.reduce((a, b) => a + b);
  expect(meanOf((i) => i % 100)).toBeCloseTo(60, 1);
  expect(meanOf((i) => Math.floor(i / 100))).toBeCloseTo(30, 1);
  expect(reduced).not.toEqual(await shrunk(collator(), jpeg));
});

it.each([
  [data.length, true],
  [data.length - 1, false],
])('with a cache of %i bytes, keeps the image: %s', async (cacheBytes, kept) => {
  const file = join(folder, 'square.jpg');
  const batches = collator({ cacheBytes });
  writeFileSync(file, jpeg);
  const first = await shrunk(batches, file);
  rmSync(file);
  expect(await shrunk(batches, file).catch(({ code }) => code)).toEqual(kept ? first : 'MISSING_IMAGE');
});
