import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { collator } from '@maskline/collate';
import { createSample } from '@maskline/core';
import { createLoader } from '@maskline/loader';
import { blur, contrast } from '@maskline/photometric';
import { encodeImage } from '@maskline/pixels';
import { loadRecipe } from '@maskline/recipes';
import { resize } from '@maskline/resize-chunked';
import { pipe } from 'rxjs';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { thread } from '../../packages/pixels/dist/this-thread.js';
import { range } from '../../packages/loader/test/support/toys.js';

const folder = await mkdtemp(join(tmpdir(), 'maskline-decoding-'));
afterAll(() => rm(folder, { recursive: true }));
afterEach(() => void vi.restoreAllMocks());

async function photo(width: number, height: number) {
  const [file, data] = [join(folder, `${width}.jpg`), new Uint8Array(3 * width * height).fill(90)];
  await writeFile(file, await encodeImage({ kind: 'raw', width, height, data }, { format: 'jpeg' }));
  const instances = [{ label: 0, shape: [[0, 0, width, 0, width, height, 0, height]] }];
  return () => createSample({ picture: { kind: 'encoded', file, width, height }, instances });
}

async function load(length: number, get, options) {
  const dataset = { length, categories: [{ id: 1, name: 'all' }], fingerprint: 'photo', get };
  const batches = [];
  for await (const batch of createLoader({ dataset, batchSize: 1, workers: 0, ...options })) batches.push(batch);
  return batches;
}

const square = await photo(512, 512);
const small = resize({ size: 32 });

describe.each([
  ['contrast', { pipeline: { transforms: pipe(contrast(), small), collate: collator() } }],
  ['blur', { pipeline: { transforms: pipe(small, blur()), collate: collator() } }],
  ['ssd', { pipeline: await loadRecipe('ssd'), options: { size: 32, color: 1 } }],
])('the decodes of %s', (name, settings) => {
  async function shrinksWith(collate) {
    const decode = vi.spyOn(thread.jpeg, 'decode');
    await load(1, square, { ...settings, epochs: 3, prefetch: 1, collate });
    return decode.mock.calls.map(([, shrink]) => shrink);
  }

  it('come from the cache', async () => {
    expect(await shrinksWith({ cacheBytes: 2 ** 21 })).toEqual([1]);
  });

  it('are all reduced with reducedDecode', async () => {
    const shrinks = await shrinksWith({ reducedDecode: true });
    expect(Math.min(...shrinks)).toBeGreaterThan(1);
    // A mean may be taken at another reduction than the batch.
    expect(shrinks.length).toBeLessThanOrEqual(name === 'blur' ? 3 : 6);
    expect(shrinks.length).toBeGreaterThanOrEqual(3);
  });
});

it('keeps no pixels for the samples that a dataset keeps', async () => {
  const kept = range(40).map(square);
  const decode = vi.spyOn(thread.jpeg, 'decode');
  const pipeline = { transforms: pipe(contrast(), small), collate: collator() };
  await load(kept.length, (index) => kept[index], { pipeline, epochs: 1, prefetch: 1 });
  expect(decode).toHaveBeenCalledTimes(40);
  // Each picture's memory went on to a later one.
  expect(new Set(decode.mock.results.map(({ value }) => value.data.buffer)).size).toBeLessThan(5);
});

describe('the limit on pixels', () => {
  it('passes a size that detr never renders', async () => {
    const options = { crop: 1, masks: 'rle', minVisibility: 1e-9 };
    const batches = await load(1, await photo(3, 10_000), { pipeline: await loadRecipe('detr'), options, epochs: 1 });
    expect(batches.map(({ labels }) => labels.dims)).toEqual([[1]]);
  });

  it.each([
    ['rendered for the batch', resize({ size: 20_000 })],
    ['rendered on the way', pipe(resize({ size: 20_000 }), blur(), small)],
  ])('refuses one that is %s, and skips nothing', async (_, transforms) => {
    const bare = () => ({ ...square(), instances: [] });
    const failure = load(1, bare, { pipeline: { transforms, collate: collator() }, onError: 'skip' });
    await expect(failure).rejects.toMatchObject({ code: 'TOO_MANY_PIXELS', kind: 'run' });
  });
});
