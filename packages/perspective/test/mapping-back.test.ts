import { collate } from '@maskline/collate';
import { applyTransform, createSample, seeded } from '@maskline/core';
import { flip } from '@maskline/crop-jitter';
import { mixup, mosaic } from '@maskline/mix';
import { toCocoResults } from '@maskline/rle-io';
import { firstValueFrom, identity, of, pipe } from 'rxjs';
import { expect, it } from 'vitest';
import { perspective } from '../dist/index.js';

const picture = { kind: 'raw', width: 16, height: 16, data: new Uint8Array(768) };
const image = (imageId) => createSample({ picture, imageId });
const tilt = perspective({ probability: 1 });
const prediction = { boxes: [2, 3, 8, 9], scores: [1], labels: [1] };

async function batchOf(...steps) {
  const partners = { length: 1, get: () => image(9) };
  const samples = await Promise.all(
    steps.map((step, id) => applyTransform(pipe(seeded(1, { partners }), step), image(id))),
  );
  return firstValueFrom(of(...samples.flat()).pipe(collate({ batchSize: steps.length, labels: 'id' })));
}

it.each([
  ['alone', tilt],
  ['and then moved', pipe(tilt, flip({ probability: 1 }))],
  ['and then mixed', pipe(tilt, mosaic({ size: 16 }))],
])('refuses to map back an image that was warped %s, and only that one', async (_, steps) => {
  const batch = await batchOf(flip({ probability: 1 }), steps);
  expect([...batch.toCanvas.data]).toEqual([-1, 0, 16, 0, 1, 0, 0, 0, 0, 0, 0, 0]);
  expect(() => toCocoResults(batch, [prediction, prediction])).toThrow(
    expect.objectContaining({ code: 'WARPED_IMAGE', imageId: 1, kind: 'usage' }),
  );
  expect(toCocoResults({ ...batch, imageIds: [0] }, [prediction])).toMatchObject([{ bbox: [8, 3, 6, 6] }]);
});

it('maps back an image of which only a partner was warped', async () => {
  const batch = await batchOf(identity, mixup({ partner: tilt }));
  expect(toCocoResults(batch, [prediction, prediction])).toMatchObject([
    { bbox: [2, 3, 6, 6] },
    { bbox: [2, 3, 6, 6] },
  ]);
});
