import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createLoader } from '@maskline/loader';
import { encodeImage } from '@maskline/pixels';
import { afterAll, describe, expect, it } from 'vitest';
import { mixDataset } from './support/mix-pipeline.js';
import { range } from '../../packages/loader/test/support/toys.js';

const folder = await mkdtemp(join(tmpdir(), 'maskline-partners-'));
afterAll(() => rm(folder, { recursive: true }));

const sound = range(12).map((index) => join(folder, `${index}.jpg`));
for (const [index, file] of sound.entries()) {
  const data = new Uint8Array(3 * 16 * 16).fill(20 * index);
  await writeFile(file, await encodeImage({ kind: 'raw', width: 16, height: 16, data }, { format: 'jpeg' }));
}
const [missing, damaged] = ['missing.jpg', 'damaged.jpg'].map((name) => join(folder, name));
await writeFile(damaged, 'not an image');
const BROKEN = { files: sound.with(8, missing).with(9, damaged), faults: { 10: 'box', 11: 'polygon' } };
const HEALTHY = range(8);

/** The slots of the healthy images alone, so that a bad one is met only as a partner. */
async function run(mix: string, data = BROKEN, more = {}) {
  const pipeline = new URL('./support/mix-pipeline.js', import.meta.url);
  const settings = { batchSize: 1, workers: 0, shuffle: false, epochs: 4, onError: 'skip', errorBudget: 1, ...more };
  const loader = createLoader({ dataset: mixDataset(data), pipeline, options: { mix }, ...settings });
  const batches = [];
  try {
    for (const epoch of range(4)) {
      await loader.seek(epoch);
      for (let slot = 0; slot < HEALTHY.length; slot++) {
        const { imageIds, annotationIds, images } = await loader.read();
        batches.push({ id: imageIds[0], shown: annotationIds, pixels: Buffer.from(images.data).toString('base64') });
      }
    }
  } finally {
    await loader.close();
  }
  return { ...loader.stats(), batches };
}

describe.each(['mosaic', 'mixup', 'copyPaste', 'thirdParty'])('a bad partner of %s', (mix) => {
  it('is replaced and counted, and changes no other sample', async () => {
    const { batches, badFiles, skippedSamples } = await run(mix);
    const { batches: clean } = await run(mix, { ...BROKEN, files: sound, faults: {} });
    expect(batches.map(({ id }) => id)).toEqual(range(4).flatMap(() => HEALTHY));
    expect(batches.map(({ shown }) => shown.length)).toEqual(clean.map(({ shown }) => shown.length));
    expect(batches.flatMap(({ shown }) => shown).filter((id) => id >= 8)).toEqual([]);
    const untouched = (_, step: number) => clean[step].shown.every((id) => id < 8);
    expect(batches.filter(untouched)).toEqual(clean.filter(untouched));
    expect([...badFiles].sort()).toEqual([damaged, missing, 'image 10, image 10', 'image 11, image 11'].sort());
    expect(Object.keys(skippedSamples)).toEqual(['bad-partner']);
  });

  it('is named when nothing is skipped', async () => {
    const failure = run(mix, { ...BROKEN, files: sound, faults: { 11: 'polygon' } }, { onError: 'fail' });
    await expect(failure).rejects.toMatchObject({ code: 'BAD_POLYGON', kind: 'data', imageId: 11, annotationId: 11 });
  });
});

it('replaces the same partners on workers', async () => {
  const { batches, badFiles, skippedSamples } = await run('mosaic');
  expect(await run('mosaic', BROKEN, { workers: 2 })).toMatchObject({ batches, badFiles, skippedSamples });
});

it('holds bad partners to the error budget', async () => {
  await expect(run('mosaic', BROKEN, { errorBudget: 0.25 })).rejects.toMatchObject({ code: 'TOO_MANY_BAD_FILES' });
});
