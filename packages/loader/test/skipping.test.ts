import { setTimeout as sleep } from 'node:timers/promises';
import { addInstances, IDENTITY, MasklineError, place, settle, transform } from '@maskline/core';
import { createRuns } from '@maskline/masks';
import { identity, map } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { toyCollator } from './support/toy-pipeline.js';
import { idsOf, range, readAll, readSome, toyDataset, toyLoader } from './support/toys.js';

describe('bad data', () => {
  it.each([
    [0, true],
    [1, true],
    [1, false],
  ])('stops the run at its own batch, with all details (%i workers, shared %s)', async (workers, shared) => {
    const loader = toyLoader({ dataset: toyDataset(20, { bad: [9], shared }), workers, shuffle: false });
    await readSome(loader, 2);
    const place = { stage: 'dataset', file: '9.jpg', imageId: 9, annotationId: 2n ** 60n };
    await expect(loader.read()).rejects.toMatchObject({ code: 'BAD_BOX', kind: 'data', actual: 3, ...place });
    expect(loader.checkpoint().batch).toBe(2);
  });

  it('is reported for the first slot, not the fastest', async () => {
    const loader = toyLoader({ shuffle: false, options: { delays: { 1: 50 } }, collate: { broken: [1, 3] } });
    await expect(loader.read()).rejects.toMatchObject({ code: 'BAD_IMAGE', file: '1.jpg' });
  });

  it('is replaced and counted once a file, however often it is met', async () => {
    const loader = toyLoader({ collate: { broken: [5] }, onError: 'skip', epochs: 3 });
    const ids = (await readAll(loader)).flatMap((batch) => batch.ids);
    expect(ids).toHaveLength(60);
    expect(ids).not.toContain(5);
    const { skippedSamples, warnings, badFiles } = loader.stats();
    expect(badFiles).toEqual(['5.jpg, image 5']);
    expect(skippedSamples['bad-data']).toBeGreaterThanOrEqual(3);
    expect(warnings).toEqual({
      BAD_IMAGE: { count: skippedSamples['bad-data'], message: 'collate: cut off (5.jpg, image 5)' },
    });
  });

  it.each([0, 2])('passes the budget at the same file, also after a resume (%i workers)', async (workers) => {
    const dataset = toyDataset(100, { bad: [0, 1, 2, 3, 4, 5, 6, 42] });
    const options = { dataset, workers, shuffle: false, onError: 'skip', errorBudget: 0.07 } as const;
    const failure = { code: 'TOO_MANY_BAD_FILES', file: '42.jpg', expected: 7, actual: 8, cause: { code: 'BAD_BOX' } };
    const loader = toyLoader(options);
    await readSome(loader, 5);
    const resumed = toyLoader({ ...options, resume: loader.checkpoint() });
    for (const each of [loader, resumed]) {
      await expect(readAll(each)).rejects.toMatchObject(failure);
      expect(each.step).toBe(10);
    }
  });

  it('is counted by image where many share one annotation file', async () => {
    const sound = toyDataset(20);
    const get = (imageId: number) => {
      if (imageId < 2) throw new MasklineError('BAD_POLYGON', 'nine numbers', { file: 'instances.json', imageId });
      return sound.get(imageId);
    };
    const loader = toyLoader({ dataset: { ...sound, get }, shuffle: false, onError: 'skip', errorBudget: 0.1 });
    await readAll(loader);
    expect(loader.stats().badFiles).toEqual(['instances.json, image 0', 'instances.json, image 1']);
  });

  it('passes the budget when every file is bad', async () => {
    const loader = toyLoader({ collate: { broken: range(20) }, onError: 'skip' });
    await expect(loader.read()).rejects.toMatchObject({ code: 'TOO_MANY_BAD_FILES' });
  });

  it('is left out of evaluation with no substitute, a whole batch included', async () => {
    const options = { evaluation: true, batchSize: 2, onError: 'skip', errorBudget: 0.5 } as const;
    const batches = await readAll(toyLoader({ dataset: toyDataset(7, { bad: [1, 2, 3] }), ...options }));
    expect(batches.map(({ step, ids }) => `${step}: ${ids}`)).toEqual(['0: 0', '2: 4,5', '3: 6']);
  });
});

describe('what is not the fault of the data', () => {
  const skipping = (transforms, dataset = toyDataset(20)) =>
    toyLoader({ dataset, pipeline: { transforms, collate: toyCollator() }, onError: 'skip', errorBudget: 1 });
  const fault = () => Object.assign(new Error('ESTALE: stale file handle'), { code: 'ESTALE' });
  const wrapped = () => new MasklineError('NO_LABELS', 'the labels cannot be read', { cause: fault() });
  const oddPolygon = { label: 0, box: [0, 0, 1, 1], shape: [[1, 2, 3]] } as const;

  it.each([
    ['BAD_SIZE', 'usage', transform('half', (sample) => place(sample, IDENTITY, { width: 2.5, height: 2 }))],
    ['BAD_RLE', 'usage', map((sample) => createRuns([99], sample))],
    ['BAD_BOX', 'usage', map((sample) => addInstances(sample, [{ label: 0 }]))],
    ['BAD_POLYGON', 'usage', map((sample) => settle(addInstances(sample, [oddPolygon])))],
    ['SYSTEM_FAULT', 'run', transform('read', () => Promise.reject(wrapped()))],
  ])('is never skipped: %s', async (code, kind, transforms) => {
    const loader = skipping(transforms);
    await expect(loader.read()).rejects.toMatchObject({ code, kind });
    expect(loader.stats().badFiles).toEqual([]);
  });

  it.each([fault, wrapped])('is outlasted in a dataset (%#)', async (makeError) => {
    const [sound, failed] = [toyDataset(20), new Set()];
    const get = (index: number) => {
      if (failed.has(index)) return sound.get(index);
      failed.add(index);
      if (index % 2) throw makeError();
      return Promise.reject(makeError());
    };
    expect(await readAll(skipping(identity, { ...sound, get }))).toEqual(await readAll(skipping(identity)));
  });
});

describe('a filter', () => {
  const options = { dropEmpty: true };

  it('gets substitutes of the same aspect, and is counted', async () => {
    const dataset = toyDataset(24, { empty: [0, 1, 3, 4, 6] });
    const loader = toyLoader({ dataset, options, collate: { groupByAspect: true }, epochs: 5 });
    for (const { ids } of await readAll(loader)) {
      expect(ids.filter((id) => dataset.summary(id).labels.length > 0)).toHaveLength(4);
      expect(new Set(ids.map((id) => id % 3 === 0)).size).toBe(1);
    }
    expect(loader.stats().skippedSamples.filtered).toBeGreaterThanOrEqual(25);
  });

  it('that empties an aspect group gets substitutes from the other', async () => {
    const batches = await idsOf({ dataset: toyDataset(3, { empty: [0] }), options, collate: { groupByAspect: true } });
    expect(batches.flat().filter((id) => id !== 0)).toHaveLength(8);
  });

  it.each([0, 1])('that passes nothing is reported with the sample (%i workers)', async (workers) => {
    const loader = toyLoader({ dataset: toyDataset(5, { empty: range(5) }), options, workers, shuffle: false });
    const failure = { code: 'NO_USABLE_SAMPLE', file: '0.jpg', actual: { filtered: 1000 } };
    await expect(readAll(loader)).rejects.toMatchObject(failure);
  });

  it('is refused where it would lose an image from evaluation', async () => {
    const loader = toyLoader({ dataset: toyDataset(5, { empty: [2] }), options, evaluation: true });
    await expect(loader.read()).rejects.toMatchObject({ code: 'FILTERED_IN_EVALUATION', file: '2.jpg' });
  });
});

describe('stats', () => {
  it('count what was handed over, and tell waiting from working', async () => {
    const dataset = toyDataset(20, { empty: [1] });
    const loader = toyLoader({ dataset, shuffle: false, prefetch: 3, options: { views: 2, delays: { 0: 30 } } });
    await loader.read();
    const early = loader.stats();
    await sleep(50);
    await loader.read();
    await loader.close();
    const stats = loader.stats();
    expect(stats).toMatchObject({ batches: 2, samples: 16, instances: 14, milliseconds: { render: 2 } });
    expect(early.milliseconds.render).toBe(1);
    expect(stats.milliseconds.dataset).toBeGreaterThan(0);
    expect(stats.milliseconds.transforms).toBeGreaterThan(25);
    expect(stats.waitedMilliseconds).toBeGreaterThan(25);
    expect(stats.elapsedMilliseconds - stats.waitedMilliseconds).toBeGreaterThan(45);
  });
});
