import { concatDatasets, openDataset, randomSplit } from '@maskline/datasets';
import { createLoader } from '@maskline/loader';
import { expect, it } from 'vitest';
import { pipelineFile, scratchFolder } from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();
const pipeline = pipelineFile('./mosaic-pipeline.js');

it('gives a worker a nested view, whose mixes never reach outside it', async () => {
  const whole = await openDataset(await writeSmallCoco(at('whole'), 8));
  const other = await writeSmallCoco(at('other'), 1, ({ annotations, categories }) => {
    annotations[0].id = 500;
    categories[1].name = 'third';
  });
  const [train] = randomSplit(whole, [3, 5], { seed: 1 });
  const dataset = concatDatasets([train, await openDataset(other)], { weights: [1, 1] });
  const labels = new Map([0, 1, 2].map((i) => [train.get(i).instances[0].id, train.summary(i).labels[0]]));

  const get = () => expect.unreachable('the worker reads the view itself');
  const seen = new Set<string>();
  for await (const batch of createLoader({
    dataset: { ...dataset, get },
    pipeline,
    batchSize: 3,
    workers: 1,
    epochs: 2,
  })) {
    expect(batch.annotationIds.length).toBeGreaterThan(batch.imageIds.length);
    batch.annotationIds.forEach((id, i) => seen.add(`${id} ${batch.labels.data[i]}`));
  }
  expect(seen).toEqual(new Set([...labels, [500, 2]].map((pair) => pair.join(' '))));
});
