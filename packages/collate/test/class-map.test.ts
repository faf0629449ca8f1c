import { collator } from '@maskline/collate';
import { createSample } from '@maskline/core';
import { describe, expect, it } from 'vitest';
import { batchOf, drawn, sceneOf } from '../../../test/support/class-maps.js';

const SCENE = ['0001?', '0221?', '02...'];
const categories = [7, 0, 255].map((id) => ({ id, name: `kind ${id}`, stuff: true }));
const inDataset = (sample) => ({ ...sample, context: { ...sample.context, dataset: { categories } } });

it('gives back an unmoved map, with void, padding and pixels of no segment ignored', async () => {
  const batch = await batchOf([sceneOf(SCENE), sceneOf(['1', '.', '?', '1'])]);
  expect(drawn(batch, 0)).toEqual(['0001?', '0221?', '02???', '?????']);
  expect(drawn(batch, 1)).toEqual(['1????', '?????', '?????', '1????']);
  expect([batch.classMap!.type, batch.classMap!.data[4], batch.format.ignoreLabel]).toEqual(['int32', -100, -100]);
});

it('makes only pixels of no segment the background, with labels from one', async () => {
  const batch = await batchOf([sceneOf(SCENE)], { labels: 'from-one', ignoreLabel: 255, stride: 2 });
  expect(drawn(batch)).toEqual(['1112??', '1332??', '13000?', '??????']);
  expect(batch.classMap!.data[4]).toBe(255);
});

it('gives ids', async () => {
  const batch = await batchOf([sceneOf(['01?'], { categoryId: (label) => 1000 * label })], { labels: 'id' });
  expect([...batch.classMap!.data]).toEqual([0, 1000, -100]);
});

it('samples cell centres at a stride, and keeps no pixel of a segment between them', async () => {
  const batch = await batchOf([sceneOf(['2001', '0001', '0?00', '0?00'])], { maskStride: 2, masks: 'dense' });
  expect(drawn(batch)).toEqual(['01', '?0']);
});

it.each(['keep', 'drop'])('lets the smaller segment win, and a crowd over all, with crowds: %s', async (crowds) => {
  const picture = { kind: 'raw', width: 8, height: 1, data: new Uint8Array(24) } as const;
  const span = (from, to) => [[from, 0, to, 0, to, 1, from, 1]];
  const instances = [
    { label: 0, crowd: true, shape: span(2, 7) },
    { label: 1, shape: span(1, 3) },
    { label: 2, shape: span(0, 4) },
  ];
  const sample = createSample({ picture, instances });
  const batch = await batchOf([sample], { labels: 'from-one', crowds });
  expect(drawn(batch)).toEqual(['32?????0']);
  expect([...batch.labels.data]).toEqual(crowds === 'keep' ? [1, 2, 3] : [2, 3]);
  expect(sample.context.tally.droppedInstances).toEqual(crowds === 'keep' ? {} : { crowd: 1 });
  expect(batch.stuff).toBeUndefined();
});

it.each([{}, { classMap: false, crowds: 'drop' }])('lists and counts no void, with %j', async (options) => {
  const samples = [sceneOf(['?0', '1?'], { things: '1' }), sceneOf(['?'])];
  const seen = [];
  const hooks = [(given) => (seen.push(given.map(({ instances }) => instances.length)), {})];
  const batch = await batchOf(samples, { masks: 'dense', instanceMap: true, hooks, ...options });
  expect([...batch.offsets.data]).toEqual([0, 2, 2]);
  expect([[...batch.labels.data], [...batch.stuff!.data], seen]).toEqual([[0, 1], [1, 0], [[2, 0]]]);
  expect([...batch.instanceMap!.data]).toEqual([0, 1, 2, 0, 0, 0, 0, 0]);
  expect(batch.masks!.dims).toEqual([2, 2, 2]);
  expect(samples.map(({ context }) => context.tally.droppedInstances)).toEqual([{}, {}]);
});

it('flags stuff in every batch of a dataset that has any', async () => {
  expect((await batchOf([inDataset(sceneOf(['.']))])).stuff!.dims).toEqual([0]);
});

describe('an ignore label that is also a class', () => {
  it.each([
    ['index', 2, 'kind 255'],
    ['from-one', 3, 'kind 255'],
    ['id', 0, 'kind 0'],
  ])('is refused with labels: %s, before the class shows', async (labels, ignoreLabel, name) => {
    const refused = batchOf([inDataset(sceneOf(['.']))], { labels, ignoreLabel });
    await expect(refused).rejects.toMatchObject({ kind: 'usage', message: expect.stringContaining(`"${name}"`) });
  });

  it('is refused as the background, and without a dataset', async () => {
    expect(() => collator({ classMap: true, labels: 'from-one', ignoreLabel: 0 })).toThrow('the background');
    await expect(batchOf([sceneOf(['1'])], { ignoreLabel: 1 })).rejects.toMatchObject({ code: 'BAD_OPTION' });
  });

  it("is not void's own label, nor another format's", async () => {
    expect(drawn(await batchOf([sceneOf(['1?'])], { ignoreLabel: 0 }))).toEqual(['1?']);
    expect(drawn(await batchOf([inDataset(sceneOf(['1?']))], { ignoreLabel: 255 }))).toEqual(['1?']);
  });
});

it('leaves batches and checkpoints alone while it is off', async () => {
  expect(Object.keys(collator().options)).not.toEqual(expect.arrayContaining(['classMap']));
  expect(collator({ classMap: true, ignoreLabel: 255 }).options).toMatchObject({ classMap: true, ignoreLabel: 255 });
  expect((await batchOf([sceneOf(SCENE)], { classMap: false })).format).not.toHaveProperty('ignoreLabel');
});
