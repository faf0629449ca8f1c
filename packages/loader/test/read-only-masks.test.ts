import { expect, it } from 'vitest';
import { masksOf } from './support/masks-pipeline.js';
import { toyDataset, toyLoader } from './support/toys.js';

const pipeline = new URL('./support/masks-pipeline.js', import.meta.url);
const options = { dataset: toyDataset(150), pipeline, batchSize: 1, workers: 2, sharedBuffers: true };

/** The ids of the images whose masks were wrong. */
async function wrongMasks(more: object, use: (masks: Uint8Array, step: number) => 'keep' | void = () => {}) {
  const wrong = [];
  for await (const batch of toyLoader({ ...options, ...more })) {
    const { length, paint } = masksOf(batch.imageIds[0]);
    if (Buffer.compare(batch.masks!.data, paint(new Uint8Array(length))) !== 0) wrong.push(batch.imageIds[0]);
    if (use(batch.masks!.data, batch.step) !== 'keep') batch.release();
  }
  return wrong;
}

it.each([0, 1, 3])('leaves nothing of earlier batches, whatever their sizes (%i workers)', async (workers) => {
  expect(await wrongMasks({ readOnlyMasks: true, workers })).toEqual([]);
});

it('stays right when the caller keeps so many batches that buffers are no longer shared', async () => {
  expect(await wrongMasks({ readOnlyMasks: true }, (_, step) => (step % 5 ? undefined : 'keep'))).toEqual([]);
});

it('refuses a caller who edits masks, which is harmless without the promise', async () => {
  const edit = (masks: Uint8Array) => void masks.fill(1, 0, 1);
  await expect(wrongMasks({ readOnlyMasks: true }, edit)).rejects.toMatchObject({
    code: 'MASKS_EDITED',
    kind: 'usage',
  });
  expect(await wrongMasks({}, edit)).toEqual([]);
});

it('notices edits that begin late', async () => {
  const edit = (masks: Uint8Array, step: number) => void (step > 40 && masks.fill(1));
  await expect(wrongMasks({ readOnlyMasks: true, epochs: 3 }, edit)).rejects.toMatchObject({ code: 'MASKS_EDITED' });
});

it('needs sharedBuffers', () => {
  expect(() => toyLoader({ readOnlyMasks: true })).toThrow(/readOnlyMasks.*sharedBuffers/);
});
