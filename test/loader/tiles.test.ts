import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { collator, skipEmpty } from '@maskline/collate';
import { createRandom, createSample, definePipeline, type Transform } from '@maskline/core';
import { concatDatasets, tiled } from '@maskline/datasets';
import { createLoader, type LoaderOptions } from '@maskline/loader';
import { mosaic } from '@maskline/mix';
import { encodeImage } from '@maskline/pixels';
import { identity } from 'rxjs';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { RecentLease } from '../../packages/loader/dist/memory/recent-lease.js';
import { TiledImages } from '../../packages/loader/dist/order/tiles.js';
import { range, sorted } from '../../packages/loader/test/support/toys.js';

const folder = await mkdtemp(join(tmpdir(), 'maskline-tiles-'));
afterAll(() => rm(folder, { recursive: true }));

const [width, height] = [64, 32];
const files = range(12).map((index) => join(folder, `${index}.jpg`));
for (const [index, file] of files.entries()) {
  const data = Uint8Array.from({ length: 3 * width * height }, (_, i) => (i % 192) + 5 * index);
  await writeFile(file, await encodeImage({ kind: 'raw', width, height, data }, { format: 'jpeg' }));
}

/** Each image makes 8 tiles, and has an object on the upper 4. */
const images = {
  length: files.length,
  categories: [{ id: 1, name: 'band' }],
  fingerprint: 'bands',
  summary: (imageId: number) => ({ imageId, file: files[imageId], width, height, labels: [0] }),
  get: (imageId: number) =>
    createSample({
      imageId,
      picture: { kind: 'encoded', file: files[imageId], width, height },
      instances: [{ id: imageId, label: 0, box: [0, 2, width, 14] }],
    }),
};
const tilesOf = (more = {}) => tiled(images, { size: 16, pool: 3, keepEmpty: 1, ...more });
const pipelineOf = (transforms: Transform = identity) => definePipeline(() => ({ transforms, collate: collator() }));
const open = (options: Partial<LoaderOptions> = {}) =>
  createLoader({ dataset: tilesOf(), pipeline: pipelineOf(), batchSize: 4, workers: 0, ...options });

/** Each tile by its index in the view. */
async function batchesOf(options: Partial<LoaderOptions> = {}) {
  const batches: number[][] = [];
  for await (const { imageIds, tileWindows } of open(options)) {
    const windows = tileWindows!.data;
    batches.push(imageIds.map((id, i) => 8 * Number(id) + windows[4 * i] / 16 + windows[4 * i + 1] / 4));
  }
  return batches;
}

const orderOf = async (options?: Partial<LoaderOptions>) => (await batchesOf(options)).flat();
const imagesIn = (tiles: number[]) => new Set(tiles.map((tile) => tile >> 3));

function countDecodes() {
  const counts = { decodes: 0 };
  const { obtain } = RecentLease.prototype;
  const spy = vi.spyOn(RecentLease.prototype, 'obtain').mockImplementation(function (
    this: RecentLease,
    key,
    bytes,
    decode,
  ) {
    return obtain.call(this, key, bytes, (willBeKept) => (counts.decodes++, decode(willBeKept)));
  });
  onTestFinished(() => spy.mockRestore());
  return counts;
}

it('shuffles the tiles of a pool of images together, anew in each epoch, and in an order that never changes', async () => {
  const order = await orderOf({ epochs: 2 });
  for (const epoch of [order.slice(0, 96), order.slice(96)]) expect(sorted(epoch)).toEqual(range(96));
  const pools = range(8).map((pool) => sorted(imagesIn(order.slice(24 * pool, 24 * pool + 24))));
  expect(pools.map(({ length }) => length)).toEqual(Array(8).fill(3));
  expect(pools.slice(0, 4)).not.toEqual(pools.slice(4));
  expect(order.slice(0, 8)).toEqual([7, 5, 34, 68, 0, 35, 3, 70]);
});

it('keeps a share of the empty tiles in training, and others in each epoch', async () => {
  const order = await orderOf({ dataset: tilesOf({ keepEmpty: 0.25 }), epochs: 2 });
  const [first, second] = [order.slice(0, 60), order.slice(60)].map(sorted);
  for (const epoch of [first, second]) {
    expect(epoch.filter((tile) => tile % 8 < 4)).toEqual(range(96).filter((tile) => tile % 8 < 4));
    expect(new Set(epoch).size).toBe(48 + 12);
  }
  expect(first).not.toEqual(second);
  const bare = { ...images, get: (index: number) => ({ ...images.get(index), instances: [] }) };
  await expect(orderOf({ dataset: tiled(bare, { size: 16, keepEmpty: 0 }) })).rejects.toThrow(/no empty one is kept/);
});

it('gives each tile once in evaluation, and each image to one rank', async () => {
  const dataset = tilesOf({ keepEmpty: 0 });
  expect(await orderOf({ dataset, evaluation: true })).toEqual(range(96));
  const ranks = await Promise.all(
    range(5).map((rank) => orderOf({ dataset, evaluation: true, rank, worldSize: 5, epochs: 2 })),
  );
  expect(sorted(ranks.flat())).toEqual(range(96).flatMap((tile) => [tile, tile]));
  expect(ranks.map((tiles) => imagesIn(tiles).size)).toEqual([3, 3, 2, 2, 2]);
});

it('gives the ranks images of their own in training, and resumes', async () => {
  const [first, second] = await Promise.all(range(2).map((rank) => orderOf({ rank, worldSize: 2 })));
  expect(sorted([...first, ...second])).toEqual(range(96));
  expect(imagesIn(first).size).toBe(6);
  const loader = open({ rank: 1, worldSize: 2 });
  await loader.read();
  const resume = loader.checkpoint();
  await loader.close();
  expect(await orderOf({ rank: 0, worldSize: 2, resume })).toEqual(first.slice(4));
});

it.each([
  ['in training', {}],
  ['in evaluation', { evaluation: true }],
  ['beside the whole images', { dataset: concatDatasets([tilesOf(), images]), batchSize: 6 }],
  ['with substitutes', { pipeline: pipelineOf(skipEmpty()) }],
  ['with partners', { pipeline: pipelineOf(mosaic({ size: 16 })) }],
])('decodes each image once %s', async (_, options) => {
  const counts = countDecodes();
  for await (const batch of open(options)) batch.release();
  expect(counts.decodes).toBe(files.length);
});

it('gives the same bytes where the budget cannot hold a pool, and says so', async () => {
  const counts = countDecodes();
  const run = async (memoryBudget?: number) => {
    const loader = open({ memoryBudget, batchSize: 2 });
    const pixels = [];
    for await (const { images } of loader) pixels.push(Buffer.from(images.data.buffer).toString('base64'));
    return { pixels, warnings: Object.keys(loader.stats().warnings) };
  };
  const roomy = await run();
  expect(await run(30_000)).toEqual({ pixels: roomy.pixels, warnings: ['TILES_OVER_BUDGET'] });
  expect([roomy.warnings, counts.decodes > 2 * files.length]).toEqual([[], true]);
});

it.each([
  [4000, 3000, 5],
  [10_000, 10_000, 1],
  [30_000, 30_000, 16],
  [100, 100, 256],
])('pools images of %d x %d by %d', (width, height, expected) => {
  const summary = (imageId: number) => ({ imageId, file: '', width, height, labels: [] });
  const dataset = tiled({ ...images, length: 512, summary }, { size: { width: width / 4, height: height / 4 } });
  const order = new TiledImages(dataset, false).shuffle(range(dataset.length), createRandom(0));
  const firstImages = (tiles: number) => new Set(order.slice(0, tiles).map((tile) => tile >> 4)).size;
  expect([firstImages(16 * expected), firstImages(32 * expected)]).toEqual([expected, 2 * expected]);
  expect(firstImages(12 * expected)).toBe(expected);
});
