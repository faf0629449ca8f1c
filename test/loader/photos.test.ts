import { createHash } from 'node:crypto';
import { mkdtemp, rm, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRandom, tensorsOf } from '@maskline/core';
import { createLoader } from '@maskline/loader';
import { encodeImage } from '@maskline/pixels';
import { afterAll, describe, expect, it } from 'vitest';
import { attachDataset } from './support/photo-pipeline.js';
import { range, runScript } from '../../packages/loader/test/support/toys.js';

const folder = await mkdtemp(join(tmpdir(), 'maskline-photos-'));
afterAll(() => rm(folder, { recursive: true }));

async function writePhotos(name: string, count: number, width: number, height: number) {
  const files = range(count).map((index) => join(folder, `${name}-${index}.jpg`));
  for (const [index, file] of files.entries()) {
    const random = createRandom(name, index);
    const data = new Uint8Array(
      Buffer.alloc(width * height * 3, Buffer.from(range(997).map(() => random.integer(0, 255)))),
    );
    await writeFile(file, await encodeImage({ kind: 'raw', width, height, data }, { format: 'jpeg' }));
  }
  return { files, width, height };
}

const pipeline = new URL('./support/photo-pipeline.js', import.meta.url);
const photos = await writePhotos('small', 12, 160, 120);
await truncate(photos.files[4], 2000);
await rm(photos.files[9]);
const dataset = attachDataset(photos);

describe('real images through the real collator', () => {
  it('give the same bytes with 0, 1 and 4 workers, with buffers reused or fresh', async () => {
    const run = async (workers: number, release: boolean) => {
      const loader = createLoader({
        dataset,
        pipeline,
        workers,
        batchSize: 4,
        epochs: 6,
        onError: 'skip',
        errorBudget: 0.2,
      });
      const digests = [];
      for await (const batch of loader) {
        const hash = createHash('sha256');
        for (const [name, { data, dims }] of Object.entries(tensorsOf(batch))) hash.update(name + dims).update(data);
        digests.push(hash.digest('hex'));
        if (release) batch.release();
      }
      const { badFiles, skippedSamples, droppedInstances } = loader.stats();
      return { digests, badFiles, skippedSamples, droppedInstances };
    };
    const expected = await run(0, false);
    expect(new Set(expected.digests).size).toBe(18);
    expect(expected.badFiles.toSorted()).toEqual([photos.files[4], photos.files[9]]);
    expect(Object.keys(expected.skippedSamples).sort()).toEqual(['bad-data', 'empty']);
    expect(await Promise.all([run(0, true), run(1, true), run(4, true)])).toEqual([expected, expected, expected]);
  });

  it('name a broken file from a worker', async () => {
    const loader = createLoader({ dataset, pipeline, workers: 1, batchSize: 12, evaluation: true });
    await expect(loader.read()).rejects.toMatchObject({ kind: 'data', file: photos.files[4], imageId: 4 });
    await loader.close();
  });

  it.each(['await loader.close();', 'process.exit(0);', '/* abandoned */'])(
    'let the process end well with decodes in flight: %s',
    async (ending) => {
      const large = await writePhotos('large', 1, 1600, 1200);
      const script = `
        const photos = await import(${JSON.stringify(pipeline)});
        const dataset = photos.attachDataset(${JSON.stringify(large)});
        const loader = createLoader({ dataset, pipeline: ${JSON.stringify(pipeline)}, workers: 2, batchSize: 4, epochs: 99 });
        console.log((await loader.read()).imageIds.length + ' images');
        ${ending}`;
      expect(await runScript(script)).toBe('4 images');
    },
  );
});
