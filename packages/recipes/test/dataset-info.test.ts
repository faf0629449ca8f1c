import { collator } from '@maskline/collate';
import { type Dataset, definePipeline } from '@maskline/core';
import { concatDatasets, randomSplit, subset } from '@maskline/datasets';
import { pipe } from 'rxjs';
import { expect, it } from 'vitest';
import { dataset as whole, load } from './support.js';

const renamed = { ...whole, categories: whole.categories.map((each, i) => (i ? each : { ...each, name: 'other' })) };

it.each<[string, () => Dataset]>([
  ['a subset', () => subset(whole, [0, 0, 3])],
  ['a split', () => randomSplit(whole, [0.5, 0.5])[1]],
  ['a concatenation', () => concatDatasets([whole, renamed], { weights: [1, 2] })],
])("a pipeline on %s has that view's classes and counts", async (_, make) => {
  const dataset = make();
  const samples = await Promise.all(Array.from({ length: dataset.length }, (_, index) => dataset.get(index)));
  const found = dataset.categories.map((_, wanted) =>
    samples.map(({ instances }) => instances.filter(({ label }) => label === wanted)),
  );
  const instances = found.map((lists) => lists.flat().length);
  const images = found.map((lists) => lists.filter(({ length }) => length > 0).length);
  let seen: unknown;
  const pipeline = definePipeline((_, mode) => {
    seen = [mode.dataset!.categories, mode.dataset!.classCounts()];
    return { transforms: pipe(), collate: collator() };
  });
  const loader = load('identity', { dataset, pipeline });
  await loader.ready().finally(() => loader.close());
  expect(seen).toEqual([dataset.categories, { instances, images }]);
});

it('instanceCrop finds a class that only a partner of a mosaic brings', async () => {
  const own = (await whole.get(0)).instances.map(({ label }) => label);
  const label = whole.categories.findIndex((_, each) => !own.includes(each));
  const train = [
    { use: 'mosaic', size: 48 },
    { use: 'instanceCrop', size: 12, classes: [whole.categories[label].name], ifNone: 'skip' },
  ];
  const pipeline = { format: 'maskline-pipeline', version: 1, train };
  const shown = [];
  for await (const batch of load('identity', { pipeline, epochs: 3 })) {
    if (batch.imageIds[0] === whole.summary(0).imageId) shown.push([...batch.labels.data]);
  }
  expect(shown).not.toEqual([]);
  for (const labels of shown) expect(labels).toContain(label);
});
