import { collator } from '@maskline/collate';
import { createSample } from '@maskline/core';
import { expect, it } from 'vitest';

const rectangle = (x1, y1, x2, y2) => ({ label: 0, shape: [[x1, y1, x2, y1, x2, y2, x1, y2]] });
const sampleOf = (width, height, instances) =>
  createSample({ picture: { kind: 'raw', width, height, data: new Uint8Array(3 * width * height) }, instances });

async function batchOf(samples, options) {
  const batches = collator(options);
  const prepared = await Promise.all(samples.map((sample) => batches.prepare(sample)));
  return batches.assemble(prepared, (_name, length, zeroed) => new Uint8Array(length).fill(zeroed ? 0 : 9));
}

const samples = () => [
  sampleOf(17, 11, [
    rectangle(4, 2, 9, 7),
    rectangle(2, 0, 14, 11),
    { label: 1, shape: [[0, 1, 16, 4, 7, 10]] },
    rectangle(6, 4, 11, 9),
    rectangle(16, 0, 17, 1),
  ]),
  sampleOf(5, 5, []),
  sampleOf(7, 9, [{ label: 0, box: [1, 1, 5, 6] }, rectangle(0, 0, 7, 9)]),
];

it.each([1, 2, 4])('names the smallest of the dense masks at each pixel, at stride %i', async (maskStride) => {
  const { masks, offsets } = await batchOf(samples(), { masks: 'dense', maskStride });
  const [, height, width] = masks!.dims;
  const maskOf = (index) => masks!.data.subarray(index * height * width, (index + 1) * height * width);
  const areaOf = (index) => maskOf(index).reduce((sum, bit) => sum + bit, 0);
  const expected = [0, 1, 2].flatMap((image) =>
    Array.from({ length: height * width }, (_, pixel) => {
      let best = -1;
      for (let index = offsets.data[image]; index < offsets.data[image + 1]; index++) {
        if (maskOf(index)[pixel] && (best < 0 || areaOf(index) <= areaOf(best))) best = index;
      }
      return best < 0 ? 0 : best - offsets.data[image] + 1;
    }),
  );
  const batch = await batchOf(samples(), { instanceMap: true, maskStride });
  expect(batch.instanceMap).toEqual({ type: 'int32', data: new Int32Array(expected), dims: [3, height, width] });
  expect(batch.masks ?? batch.maskRuns).toBeUndefined();
});

it.each(['none', 'bits'])('warns once of a missing mask, with masks: %s', async (masks) => {
  const given = samples();
  await batchOf(given, { instanceMap: true, masks });
  expect(given[2].context.tally.warnings.MASK_FROM_BOX).toMatchObject({ count: 1 });
});

it('leaves its name to a hook, and checkpoints alone, while it is off', async () => {
  const hooks = [() => ({ instanceMap: { type: 'uint8', data: new Uint8Array([7]), dims: [1] } })];
  const batch = await batchOf(samples(), { hooks });
  expect([batch.instanceMap, batch.extra.instanceMap.data[0]]).toEqual([undefined, 7]);
  await expect(batchOf(samples(), { hooks, instanceMap: true })).rejects.toMatchObject({ code: 'BAD_HOOK' });
  expect(collator({ instanceMap: false }).options).not.toHaveProperty('instanceMap');
  expect(collator({ instanceMap: true }).options).toHaveProperty('instanceMap');
});

it('counts towards maxBytes', async () => {
  const maxBytes = 3 * 17 * 11 * (3 + 4);
  await batchOf(samples(), { instanceMap: true, maxBytes });
  const refused = batchOf(samples(), { instanceMap: true, maxBytes: maxBytes - 1 });
  await expect(refused).rejects.toMatchObject({ code: 'BATCH_TOO_LARGE' });
});
