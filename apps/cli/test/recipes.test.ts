import { readFileSync } from 'node:fs';
import { openDataset } from '@maskline/datasets';
import { createLoader } from '@maskline/loader';
import { createRuns, runsArea } from '@maskline/masks';
import { decode } from '@maskline/pixels';
import { loadRecipe, RECIPE_NAMES } from '@maskline/recipes';
import { recipeUrl } from 'maskline';
import { describe, expect, it } from 'vitest';
import { writeDemo } from '../dist/demo/files.js';
import { masklineJson, scratchFolder, words } from './support/cli.js';

const at = scratchFolder();

describe.each(RECIPE_NAMES)('%s', (recipe) => {
  it('runs on the demo with dense masks', async () => {
    const samples = recipe === 'multi-crop' ? 24 * 16 : 24;
    const summary = await masklineJson('run', words(`--recipe ${recipe} --masks dense --batch-size 2 --workers 0`));
    expect(summary).toMatchObject({ samples, warnings: {}, findings: [] });
  });
});

it('identity changes and drops nothing of the demo', async () => {
  const dataset = await openDataset((await writeDemo(at('demo'))).annotations);
  const settings = { batchSize: 1, workers: 0, evaluation: true, options: { layout: 'hwc' } };
  const { annotations } = JSON.parse(readFileSync(at('demo', 'instances.json'), 'utf8'));
  const found = [];
  for await (const batch of createLoader({ dataset, pipeline: recipeUrl('identity'), ...settings })) {
    const { data } = await decode(dataset.get(batch.slots.data[0]).source.picture);
    expect(Buffer.compare(data, batch.images.data as Uint8Array)).toBe(0);
    for (const [n, id] of batch.annotationIds.entries()) {
      const [x1, y1, x2, y2] = batch.boxes.data.subarray(4 * n);
      const counts = batch.maskRuns!.data.subarray(batch.maskOffsets!.data[n], batch.maskOffsets!.data[n + 1]);
      const area = runsArea(createRuns(counts, batch.format.canvas));
      found.push({ id, bbox: [x1, y1, x2 - x1, y2 - y1], iscrowd: batch.crowd.data[n], area });
    }
  }
  expect(annotations).toMatchObject(found);
});

it('prints a recipe as steps', async () => {
  const printed = await masklineJson('recipes', words('yolo --steps --set size=64 mixup=0.5'));
  expect(printed).toEqual(JSON.parse(JSON.stringify((await loadRecipe('yolo')).steps({ size: 64, mixup: 0.5 }))));
  expect(printed.eval[0]).toMatchObject({ use: 'letterbox', size: 64 });
});

it('lists each recipe with its version and defaults', async () => {
  const { recipes } = await masklineJson('recipes');
  const expected = RECIPE_NAMES.map(async (name) => {
    const { version, summary, defaults } = await loadRecipe(name);
    return { name, version, summary, defaults };
  });
  expect(recipes).toEqual(await Promise.all(expected));
});
