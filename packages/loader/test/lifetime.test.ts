import { setTimeout as sleep } from 'node:timers/promises';
import { from, lastValueFrom, map, NEVER, take, timer, toArray } from 'rxjs';
import { describe, expect, it } from 'vitest';
import toyPipeline from './support/toy-pipeline.js';
import { range, readAll, runScript, toyDataset, toyLoader } from './support/toys.js';

describe('options', () => {
  it.each([
    [{ batchsize: 2 }, 'unknown option batchsize'],
    [{ batchSize: 0 }, 'batchSize must be'],
    [{ rank: 2, worldSize: 2 }, 'rank must be an integer from 0 to 1'],
    [{ onError: 'ignore' }, 'one of fail, skip'],
    [{ evaluation: true, shuffle: true }, 'false in evaluation'],
    [{ pipeline: toyPipeline, workers: 1 }, 'functions cannot cross threads'],
    [{ collate: { hooks: [() => ({})] } }, 'collate must be JSON'],
    [{ dataset: Promise.resolve() }, 'await'],
    [{ dataset: toyDataset(0) }, 'no images'],
    [{ resume: {} }, 'not a Maskline checkpoint'],
  ])('are refused at once: %#', (options, words) => {
    expect(() => toyLoader(options)).toThrow(words);
  });

  it.each([
    [{ pipeline: 'missing.js' }, 'BAD_PIPELINE'],
    [{ pipeline: 'data:text/javascript,export const other = 1' }, 'BAD_OPTION'],
    [{ options: { veiws: 2 } }, 'UNKNOWN_OPTION'],
    [{ dataset: { ...toyDataset(4), summary: undefined }, repeatThreshold: 0.1 }, 'NO_SUMMARY'],
  ])('that need the pipeline are refused at the first read: %#', async (options, code) => {
    await expect(readAll(toyLoader(options))).rejects.toMatchObject({ code, kind: 'usage' });
  });

  it('give no position before the pipeline is loaded', () => {
    expect(() => toyLoader().checkpoint()).toThrow('await loader.ready()');
  });

  it('take an inline definition or pipeline, with no workers by default', async () => {
    const expected = await readAll(toyLoader());
    for (const pipeline of [toyPipeline, toyPipeline()]) {
      expect(await readAll(toyLoader({ pipeline, workers: undefined }))).toEqual(expected);
    }
  });
});

describe('from RxJS', () => {
  it.each([
    ['promise', (result) => sleep(10).then(result)],
    ['observable', (result) => timer(10).pipe(map(result))],
  ])('reads only as each %s ends', async (_, later) => {
    const loader = toyLoader();
    const readSoFar = loader.consume(() => later(() => loader.stats().batches));
    expect(await lastValueFrom(readSoFar.pipe(toArray()))).toEqual([1, 2, 3, 4, 5]);
  });

  it('closes on unsubscribe, and says so to a second subscriber', async () => {
    const loader = toyLoader({ epochs: Infinity });
    const steps = loader.consume(({ step }) => step).pipe(take(3), toArray());
    expect(await lastValueFrom(steps)).toEqual(range(3));
    await expect(lastValueFrom(steps)).rejects.toMatchObject({ code: 'LOADER_CLOSED' });
    expect(loader.stats().batches).toBe(3);
  });

  it('passes on errors of the handler and of the loader', async () => {
    await expect(lastValueFrom(toyLoader().consume(() => Promise.reject(new Error('mine'))))).rejects.toThrow('mine');
    const loader = toyLoader({ collate: { broken: range(20) } });
    await expect(lastValueFrom(loader.consume(() => NEVER))).rejects.toMatchObject({ code: 'BAD_IMAGE' });
  });

  it('refuses from(loader)', async () => {
    await expect(lastValueFrom(from(toyLoader()))).rejects.toThrow('use loader.consume');
  });
});

describe('ending', () => {
  const stuck = { shuffle: false, options: { fault: 'hang', at: 0 } };

  it('by close() ends a read that waits', async () => {
    const loader = toyLoader(stuck);
    await loader.ready();
    const read = loader.read();
    await loader.close();
    expect(await read).toBeUndefined();
  });

  it('by a signal rejects with its reason, before or during a read', async () => {
    await expect(readAll(toyLoader({ signal: AbortSignal.abort('early') }))).rejects.toBe('early');
    const loader = toyLoader({ ...stuck, signal: AbortSignal.timeout(50) });
    await expect(readAll(loader)).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  // Workers that live are in the report, also those that do not hold the process.
  it.concurrent.each([
    ['break', 'for await (const batch of loader) break;'],
    ['close', 'await loader.read(); await loader.close();'],
    ['close at once', 'await loader.close();'],
    ['a signal', 'await loader.read(); controller.abort(); await ended;'],
    ['unsubscribe', 'const s = loader.consume(() => s.unsubscribe()).subscribe(); await ended;'],
  ])('by %s stops the workers, and the process exits', async (_, ending) => {
    const script = `
      const controller = new AbortController();
      const ended = new Promise((resolve) => process.on('worker', (worker) => worker.on('exit', resolve)));
      const loader = toyLoader({ epochs: Infinity, signal: controller.signal, options: { delay: 5 } });
      ${ending}
      console.log(process.report.getReport().workers.length + ' workers');`;
    expect(await runScript(script)).toBe('0 workers');
  });

  it.concurrent.each([
    ['never read', 'toyLoader();'],
    ['read once', 'await toyLoader({ epochs: Infinity }).read();'],
    ['stuck', `await toyLoader({ shuffle: false, timeout: Infinity, options: { fault: 'hang', at: 5 } }).read();`],
  ])('never, with a loader that is %s, still lets the process exit', async (_, script) => {
    expect(await runScript(`${script} console.log('done');`)).toBe('done');
  });
});
