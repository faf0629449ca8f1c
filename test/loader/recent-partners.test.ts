import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { applyTransform, seeded } from '@maskline/core';
import { createLoader } from '@maskline/loader';
import { mosaic } from '@maskline/mix';
import { encodeImage } from '@maskline/pixels';
import { pipe } from 'rxjs';
import { afterAll, expect, it, vi } from 'vitest';
import { RecentLease } from '../../packages/loader/dist/memory/recent-lease.js';
import { createSchedule } from '../../packages/loader/dist/order/schedule.js';
import mixPipeline, { mixDataset } from './support/mix-pipeline.js';
import { range, sorted } from '../../packages/loader/test/support/toys.js';

const folder = await mkdtemp(join(tmpdir(), 'maskline-recent-'));
afterAll(() => rm(folder, { recursive: true }));

const files = range(40).map((index) => join(folder, `${index}.jpg`));
for (const [index, file] of files.entries()) {
  const data = Uint8Array.from({ length: 3 * 16 * 16 }, (_, i) => (i % 48) + 5 * index);
  await writeFile(file, await encodeImage({ kind: 'raw', width: 16, height: 16, data }, { format: 'jpeg' }));
}
const dataset = mixDataset({ files, faults: {} });

const open = (more = {}) =>
  createLoader({ dataset, pipeline: mixPipeline, options: { mix: 'recent' }, batchSize: 2, workers: 0, ...more });

/** For each sample, the images that it shows, its own first, and its pixels. */
async function samplesOf(loader) {
  const samples = [];
  for await (const { annotationIds, images } of loader) {
    const bytes = images.data.length / images.dims[0];
    for (const i of range(images.dims[0])) {
      const pixels = Buffer.from(images.data.subarray(i * bytes, (i + 1) * bytes)).toString('base64');
      samples.push({ shown: annotationIds.slice(4 * i, 4 * i + 4), pixels });
    }
  }
  return samples;
}

it.each([{}, { worldSize: 2, rank: 1 }, { collate: { groupByAspect: true } }])(
  "draws from the four batches' worth of images before a slot, across epochs, with %j",
  async (more) => {
    const summary = (index) => ({ ...dataset.summary(index), height: index % 3 ? 16 : 17 });
    const samples = await samplesOf(open({ dataset: { ...dataset, summary }, epochs: 2, ...more }));
    const own = samples.map(({ shown }) => shown[0]);
    const order = [...own.slice(0, own.length / 2).slice(-8), ...own];
    const distances = samples.flatMap(({ shown }, slot) =>
      shown.slice(1).map((id) => order.slice(slot, slot + 8).indexOf(id)),
    );
    expect(sorted(new Set(distances))).toEqual(range(8));
  },
);

it('offers each slot of an epoch to as many others, also with repeat factors or fewer images than the window', () => {
  for (const [length, repeatThreshold] of [
    [3, 0],
    [40, 0],
    [40, 0.5],
  ]) {
    const rare = { ...dataset, length, categories: [{}, {}], summary: (index) => ({ labels: [+(index === 0)] }) };
    const settings = { dataset: rare, batchSize: 2, rank: 0, worldSize: 1, seed: 3, shuffle: true, repeatThreshold };
    const schedule = createSchedule(settings, [Int32Array.from(range(length))]);
    const plans = range(schedule.stepsPerEpoch).map((batch) => schedule.plan(0, batch));
    const offered = plans.flatMap(({ earlier, slots }) => [...earlier, ...earlier.slice(1), slots[0].index]);
    const own = plans.flatMap(({ slots }) => slots.map(({ index }) => index));
    expect(sorted(offered)).toEqual(sorted(range(8).flatMap(() => own)));
  }
});

it('uses images as evenly as partners from the whole dataset do', async () => {
  const many = mixDataset({ files: range(400).map((index) => files[index % 40]), faults: {} });
  const uses = range(400).fill(0);
  for (const { shown } of await samplesOf(open({ dataset: many, batchSize: 8 }))) for (const id of shown) uses[id]++;
  const variance = uses.reduce((sum, times) => sum + (times - 4) ** 2, 0) / uses.length;
  // Three draws a slot from the whole dataset give a variance of 3, which 400 images estimate to within 0.23.
  expect(Math.abs(variance - 3)).toBeLessThan(0.7);
});

it('gives the same bytes with workers, with no room to keep a picture, and after a resume', async () => {
  const expected = await samplesOf(open({ epochs: 2 }));
  const pipeline = new URL('./support/mix-pipeline.js', import.meta.url);
  expect(await samplesOf(open({ epochs: 2, pipeline, workers: 2 }))).toEqual(expected);
  for (const memoryBudget of [8000, 20_000])
    expect(await samplesOf(open({ epochs: 2, memoryBudget }))).toEqual(expected);
  const first = open();
  await first.ready();
  for (const [epoch, batch] of [
    [0, 13],
    [1, 0],
    [1, 2],
  ]) {
    const resume = { ...first.checkpoint(), epoch, batch };
    expect(await samplesOf(open({ epochs: 2, resume }))).toEqual(expected.slice(40 * epoch + 2 * batch));
  }
  await first.close();
});

it('reads each file once, but for those before the first slot, also after seeks have abandoned batches', async () => {
  const loader = open({ shuffle: false, epochs: 9 });
  for (const epoch of [1, 3, 5, 7]) await loader.seek(epoch).then(() => loader.read());
  await loader.seek(8);
  await loader.read();
  const reads = vi.spyOn(RecentLease.prototype, 'obtain');
  expect(await samplesOf(loader)).toHaveLength(38);
  expect(reads.mock.calls.length).toBeGreaterThan(25);
  expect(reads.mock.calls.length).toBeLessThanOrEqual(40);
  reads.mockRestore();
});

it('replaces a bad partner, and leaves the partners of other slots as they were', async () => {
  const broken = mixDataset({ files: files.with(7, join(folder, 'missing.jpg')), faults: {} });
  const clean = await samplesOf(open());
  const samples = await samplesOf(open({ dataset: broken, onError: 'skip', errorBudget: 1 }));
  const untouched = (_, slot: number) => !clean[slot].shown.includes(7);
  expect(samples.flatMap(({ shown }) => shown)).not.toContain(7);
  expect(samples.filter(untouched)).toEqual(clean.filter(untouched));
});

it('draws from the whole dataset outside a loader', async () => {
  const shown = async (partners) => {
    const steps = pipe(seeded(1, { partners: dataset }), mosaic({ size: 16, partners }));
    return (await applyTransform(steps, dataset.get(0)))[0].instances.map(({ id }) => id);
  };
  expect(await shown('recent')).toEqual(await shown('dataset'));
  await expect(shown('latest')).rejects.toThrow(/partners must be one of dataset, recent/);
});
