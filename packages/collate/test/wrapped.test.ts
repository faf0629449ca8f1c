import { collator } from '@maskline/collate';
import { createSample } from '@maskline/core';
import { expect, it } from 'vitest';

const picture = { kind: 'raw', width: 8, height: 4, data: new Uint8Array(96) } as const;
const instances = [
  { label: 1, box: [0, 0, 4, 4] },
  { label: 2, box: [4, 0, 8, 4], crowd: true },
] as const;
const batchOf = async (made) =>
  made.assemble([await made.prepare(createSample({ picture, instances }))], (_, length) => new Uint8Array(length));

const addTen = (inner) => ({
  ...inner,
  async assemble(samples, allocate) {
    await Promise.resolve();
    const batch = await inner.assemble(samples, allocate);
    batch.labels.data.forEach((label, i, all) => (all[i] = label + 10));
    return batch;
  },
});

it('runs a wrapper around a collator whose options were replaced', async () => {
  const plain = collator({ layout: 'hwc' });
  const changed = addTen(addTen(plain)).with({ masks: 'dense' }).with({ crowds: 'drop' });
  const batch = await batchOf(changed);
  expect([...batch.labels.data]).toEqual([21]);
  expect([batch.masks.dims, batch.images.dims]).toEqual([
    [1, 4, 8],
    [1, 4, 8, 3],
  ]);
  expect(changed.options).toEqual(collator({ layout: 'hwc', masks: 'dense', crowds: 'drop' }).options);
  expect(await batchOf(plain)).not.toHaveProperty('masks');
});

it('runs a wrapper around one that was already changed, and around prepare', async () => {
  const inner = addTen(collator()).with({ masks: 'bits' });
  const outer = {
    ...addTen(inner),
    prepare: (sample) => inner.prepare({ ...sample, instances: sample.instances.slice(1) }),
  };
  const batch = await batchOf(outer.with({ labels: 'from-one' }));
  expect([[...batch.labels.data], batch.maskBits.dims]).toEqual([[23], [1, 4, 1]]);
});

it('gives the compact form only of a collator that is not wrapped', async () => {
  const plain = collator({ masks: 'dense' });
  expect(await batchOf(plain.compact())).toMatchObject({ unfinished: { unpackMasks: true } });
  for (const wrapped of [addTen(plain), addTen(collator()).with({ masks: 'dense' })]) {
    const batch = await batchOf(wrapped.compact());
    expect([[...batch.labels.data], batch.masks.dims, batch.unfinished]).toEqual([[11, 12], [2, 4, 8], undefined]);
  }
});
