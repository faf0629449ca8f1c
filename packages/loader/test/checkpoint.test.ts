import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCheckpoint, saveCheckpoint } from '@maskline/loader';
import { afterAll, describe, expect, it, vi } from 'vitest';
import toyPipeline from './support/toy-pipeline.js';
import { pipeline, range, readAll, readSome, runScript, toyDataset, toyLoader } from './support/toys.js';

const folder = await mkdtemp(join(tmpdir(), 'maskline-loader-'));
afterAll(() => rm(folder, { recursive: true }));

async function checkpointAfter(batches: number, options = {}) {
  const loader = toyLoader(options);
  await loader.ready();
  await readSome(loader, batches);
  await loader.close();
  return JSON.parse(JSON.stringify(loader.checkpoint()));
}

describe('resuming', () => {
  it.each([0, 2])('goes on at the 4th batch without reading the first three (%i workers)', async (workers) => {
    const dataset = toyDataset(40, { shared: false });
    const whole = await readAll(toyLoader({ dataset }));
    const resume = await checkpointAfter(3, { dataset, workers: 1, prefetch: 4 });
    const get = vi.spyOn(dataset, 'get');
    expect(await readAll(toyLoader({ dataset, workers, resume }))).toEqual(whole.slice(3));
    expect(get).toHaveBeenCalledTimes(28);
  });

  it.each([
    { options: { dropEmpty: true }, repeatThreshold: 0.5, collate: { groupByAspect: true } },
    { evaluation: true, worldSize: 3, rank: 2 },
  ])('works from every step of two epochs with %j', async (more) => {
    const options = { dataset: toyDataset(14, { empty: [1, 6], rare: [2] }), epochs: 2, ...more };
    const whole = await readAll(toyLoader(options));
    for (const done of range(whole.length + 1)) {
      const loader = toyLoader({ ...options, resume: await checkpointAfter(done, options) });
      await loader.ready();
      expect(loader.epoch).toBe(whole[done]?.epoch ?? 2);
      if (whole[done]) expect(loader.step).toBe(whole[done].step);
      expect(await readAll(loader)).toEqual(whole.slice(done));
    }
  });

  it.each([
    [{ dataset: toyDataset(21) }, 'the dataset differs'],
    [{ pipeline: toyPipeline }, 'the pipeline differs'],
    [{ options: { views: 2 } }, 'options.views was not set and is 2'],
    [{ collate: { bytes: 8 } }, 'collate.bytes was 16 and is 8'],
    [{ batchSize: 2, seed: 1 }, 'batchSize was 4 and is 2; seed was 0 and is 1'],
    [{ worldSize: 2 }, 'worldSize was 1 and is 2'],
    [{ shuffle: false }, 'shuffle was true and is false'],
    [{ repeatThreshold: 0.1 }, 'repeatThreshold was 0 and is 0.1'],
  ])('names what differs: %#', async (change, words) => {
    await expect(toyLoader({ ...change, resume: await checkpointAfter(1) }).read()).rejects.toMatchObject({
      code: 'CHECKPOINT_MISMATCH',
      kind: 'usage',
      message: expect.stringContaining(`run: ${words}.`),
    });
  });

  it('names the mismatch, and not the workers that it stopped', async () => {
    const loader = toyLoader({ workers: 2, seed: 9, resume: await checkpointAfter(1) });
    const refusal = { code: 'CHECKPOINT_MISMATCH', kind: 'usage' };
    await expect(loader.ready()).rejects.toMatchObject(refusal);
    await expect(loader.read()).rejects.toMatchObject(refusal);
    await loader.close();
  });

  it('goes on at the same slot when a mismatch is allowed', async () => {
    const [next] = await readAll(toyLoader({ batchSize: 2, allowMismatch: true, resume: await checkpointAfter(2) }));
    expect(next.slots).toEqual([8, 9]);
  });

  it('knows a module by its content, not by its path or line ends', async () => {
    const text = `export { default } from ${JSON.stringify(pipeline)};\n`;
    const texts = { 'a.mjs': text, 'é #b.mjs': `\uFEFF${text.replace('\n', '\r\n')}`, 'c.mjs': `${text}// edited` };
    for (const [name, content] of Object.entries(texts)) await writeFile(join(folder, name), content);
    const resume = await checkpointAfter(1, { pipeline: join(folder, 'a.mjs') });
    expect(await readAll(toyLoader({ pipeline: join(folder, 'é #b.mjs'), resume, workers: 1 }))).toHaveLength(4);
    await expect(toyLoader({ pipeline: join(folder, 'c.mjs'), resume }).ready()).rejects.toThrow('pipeline differs');
  });
});

describe('seek', () => {
  it.each([0, 1])('moves to an epoch or a checkpoint on the same threads (%i workers)', async (workers) => {
    const whole = await readAll(toyLoader({ epochs: 4 }));
    const loader = toyLoader({ workers, epochs: Infinity });
    const threadOfNext = async () => (await loader.read())!.extra.notes.data[0];
    const thread = await threadOfNext();
    const checkpoint = loader.checkpoint();
    await loader.seek(3);
    expect([loader.epoch, loader.step, loader.batchesPerEpoch]).toEqual([3, 15, 5]);
    expect(await readSome(loader, 5)).toEqual(whole.slice(15));
    await expect(loader.seek({ ...checkpoint, batch: 5 })).rejects.toMatchObject({ code: 'BAD_CHECKPOINT' });
    await expect(loader.seek(-1)).rejects.toMatchObject({ code: 'BAD_OPTION' });
    await loader.seek(checkpoint);
    expect(await readSome(loader, 6)).toEqual(whole.slice(1, 7));
    expect(await threadOfNext()).toBe(thread);
    await loader.close();
  });

  it('keeps what was prefetched when it is already there', async () => {
    const dataset = toyDataset(8);
    const get = vi.spyOn(dataset, 'get');
    const loader = toyLoader({ dataset, epochs: 2, prefetch: 2 });
    await readSome(loader, 2);
    await loader.seek(1);
    expect(await readAll(loader)).toHaveLength(2);
    expect(get).toHaveBeenCalledTimes(16);
  });
});

describe('checkpoint files', () => {
  it('are absent at first, and replaced whole', async () => {
    const file = join(folder, 'new', 'run.json');
    expect(await readCheckpoint(file)).toBeUndefined();
    await saveCheckpoint(file, await checkpointAfter(1));
    await saveCheckpoint(file, await checkpointAfter(2));
    expect(await readCheckpoint(file)).toEqual(await checkpointAfter(2));
    expect(await readdir(join(folder, 'new'))).toEqual(['run.json']);
  });

  it('of version 1 open and resume', async () => {
    const resume = await readCheckpoint(fileURLToPath(new URL('./fixtures/checkpoint-v1.json', import.meta.url)));
    const loader = toyLoader({ pipeline: toyPipeline, epochs: 2, seed: 7, resume });
    expect((await readAll(loader)).map(({ step, ids }) => `${step}: ${ids}`)).toMatchInlineSnapshot(`
      [
        "8: 15,11,5,1",
        "9: 13,2,8,7",
      ]
    `);
    expect(loader.stats().badFiles).toEqual(['3.jpg']);
  });

  it.each([
    ['{"format": "maskline-che', 'BAD_CHECKPOINT'],
    ['null', 'BAD_CHECKPOINT'],
    ['{"format": "maskline-checkpoint", "version": 1, "epoch": -1}', 'BAD_CHECKPOINT'],
    ['{"format": "maskline-checkpoint", "version": 2}', 'CHECKPOINT_VERSION'],
  ])('are refused by name when they hold %s', async (text, code) => {
    const file = join(folder, 'bad.json');
    await writeFile(file, text);
    await expect(readCheckpoint(file)).rejects.toMatchObject({ code, file });
  });
});

it('leaves signals to the program, so that it can save a checkpoint on Ctrl-C', async () => {
  const file = JSON.stringify(join(folder, 'on-signal.json'));
  const printed = await runScript(`
    const { readCheckpoint, saveCheckpoint } = await import('@maskline/loader');
    const loader = toyLoader({ workers: 0 });
    await loader.read();
    const listeners = process.listenerCount('SIGINT');
    const alive = setInterval(() => undefined, 1000);
    process.once('SIGINT', async () => {
      await saveCheckpoint(${file}, loader.checkpoint());
      console.log(listeners, (await readCheckpoint(${file})).batch);
      clearInterval(alive);
    });
    process.kill(process.pid, 'SIGINT');
  `);
  expect(printed).toBe('0 1');
});
