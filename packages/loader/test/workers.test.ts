import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { range, readAll, runScript, toyDataset, toyLoader } from './support/toys.js';

describe('workers', () => {
  it('give the same batches and counts for any number, with a shared dataset or not', async () => {
    const run = async (workers, shared) => {
      const dataset = toyDataset(30, { empty: [1, 2], bad: [7], shared });
      const options = { dropEmpty: true, partner: true, delays: { 3: 15, 11: 5 } };
      const loader = toyLoader({ dataset, workers, options, epochs: 3, onError: 'skip' });
      const batches = await readAll(loader);
      const { skippedSamples, warnings, badFiles } = loader.stats();
      return { batches, skippedSamples, warnings, badFiles };
    };
    const expected = await run(0, true);
    expect(expected.batches.length).toBe(24);
    expect(expected.badFiles).toEqual(['7.jpg, image 7']);
    expect(await Promise.all([run(1, true), run(4, true), run(2, false)])).toEqual([expected, expected, expected]);
  });

  it('never call get on the main thread for a shared dataset', async () => {
    const dataset = { ...toyDataset(8), get: vi.fn() };
    expect(await readAll(toyLoader({ dataset, workers: 1 }))).toHaveLength(2);
    expect(dataset.get).not.toHaveBeenCalled();
  });

  it('take the work that a slow worker has not started', async () => {
    const options = { delays: { 0: 1500 } };
    const loader = toyLoader({
      dataset: toyDataset(8),
      workers: 2,
      batchSize: 1,
      shuffle: false,
      prefetch: 7,
      options,
    });
    const threads = [];
    for await (const batch of loader) threads.push(batch.extra.notes.data[0]);
    expect(threads.filter((thread) => thread === threads[0])).toHaveLength(2);
  });

  it.each([0, 2])('stop when the consumer stalls, having prefetched into the next epoch (%i)', async (workers) => {
    const dataset = toyDataset(8, { shared: false });
    const get = vi.spyOn(dataset, 'get');
    const loader = toyLoader({ dataset, workers, epochs: Infinity, prefetch: 3 });
    await loader.read();
    await vi.waitFor(() => expect(get).toHaveBeenCalledTimes(16), 20_000);
    await sleep(200);
    expect(get).toHaveBeenCalledTimes(16);
    expect(loader.stats().batches).toBe(1);
    await loader.close();
  });

  it.each([
    [[]],
    [['--input-type=commonjs']],
    [['--input-type=module', '--max-old-space-size=512', '--expose-gc', '--title=toy']],
  ])('start under node -e with %j', async (flags) => {
    expect(await runScript('for await (const { step } of toyLoader()) console.log("" + step);', flags)).toBe(
      range(5).join('\n'),
    );
  });

  it('inherit --import, which a TypeScript pipeline needs', async () => {
    const preload = 'data:text/javascript,globalThis.preloaded = 1';
    const script = `
      const source = 'export { default } from "' + pipeline + '"; if (!globalThis.preloaded) throw new Error("no");';
      const loader = toyLoader({ pipeline: 'data:text/javascript,' + encodeURIComponent(source) });
      console.log((await loader.read()).imageIds.length + ' images');`;
    expect(await runScript(script, ['--import', preload])).toBe('4 images');
  });
});

describe('a failing worker', () => {
  it.concurrent.each([
    ['throw', 'UNEXPECTED', 'a bug'],
    ['exit', 'WORKER_DIED', 'status 3'],
    ['throwLater', 'WORKER_DIED', 'a bug'],
    ['rejectLater', 'WORKER_DIED', 'a bug'],
    ['hang', 'TIMEOUT', '1500 ms'],
    ['spin', 'TIMEOUT', '1500 ms'],
    ['spinLater', 'TIMEOUT', '1500 ms'],
  ])('is named by its sample, among others in flight: %s', async (fault, code, words) => {
    const options = { fault, at: 2, delay: 100 };
    const timeout = code === 'TIMEOUT' ? 1500 : undefined;
    const loader = toyLoader({ workers: 1, shuffle: false, onError: 'skip', options, timeout });
    const failure = { code, kind: 'run', file: '2.jpg', imageId: 2, message: expect.stringContaining(words) };
    await expect(loader.read()).rejects.toMatchObject(failure);
    await expect(loader.read()).rejects.toMatchObject(failure);
    await loader.close();
  });

  it('is matched by a hang on the main thread', async () => {
    const loader = toyLoader({ shuffle: false, options: { fault: 'hang', at: 2 }, timeout: 100 });
    await expect(readAll(loader)).rejects.toMatchObject({ code: 'TIMEOUT', file: '2.jpg' });
  });

  it('reports a dataset that it cannot attach', async () => {
    const dataset = { ...toyDataset(4), shared: { module: 'data:text/javascript,', data: 0 } };
    await expect(toyLoader({ dataset, workers: 1 }).ready()).rejects.toMatchObject({ stage: 'attachDataset' });
  });
});
