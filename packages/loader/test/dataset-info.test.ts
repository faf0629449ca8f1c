import { definePipeline } from '@maskline/core';
import type { LoaderOptions } from '@maskline/loader';
import { expect, it, vi } from 'vitest';
import toy from './support/toy-pipeline.js';
import { readAll, toyDataset, toyLoader } from './support/toys.js';

const pipeline = new URL('./support/counts-pipeline.js', import.meta.url);
const EXPECTED = JSON.stringify([['class 0', 'class 1'], { instances: [5, 2], images: [5, 2] }]);
const counted = () => toyDataset(8, { rare: [1, 2], empty: [3], shared: false });

async function told(options: Partial<LoaderOptions>) {
  const loader = toyLoader({ pipeline, batchSize: 2, ...options });
  await readAll(loader);
  return Object.keys(loader.stats().warnings);
}

it.each([
  ['built', 0],
  ['running', 0],
  ['built', 1],
  ['running', 2],
])('a pipeline reads the classes while %s, with %d workers, and they are counted once', async (when, workers) => {
  const dataset = counted();
  const summary = vi.spyOn(dataset, 'summary');
  expect(await told({ dataset, workers, options: { when } })).toEqual([EXPECTED]);
  expect(summary).toHaveBeenCalledTimes(8);
});

it('counts nothing unasked, and builds a pipeline once', async () => {
  const dataset = counted();
  const summary = vi.spyOn(dataset, 'summary');
  const build = vi.fn(() => toy());
  await readAll(toyLoader({ dataset, pipeline: definePipeline(build) }));
  expect([summary.mock.calls.length, build.mock.calls.length]).toEqual([0, 1]);
});

it('counts anew when a dataset has changed', async () => {
  const dataset = toyDataset(2);
  await told({ dataset });
  expect(await told({ dataset: Object.assign(dataset, counted()) })).toEqual([EXPECTED]);
});

it('tells a worker that a dataset without summaries has no counts', async () => {
  const dataset = { ...counted(), summary: undefined };
  await expect(told({ dataset, workers: 1, onError: 'skip' })).rejects.toMatchObject({ code: 'NO_SUMMARY' });
});
