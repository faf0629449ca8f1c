import { readFileSync } from 'node:fs';
import { type Batch, tensorsOf } from '@maskline/core';
import { type OpenDataset, openDataset } from '@maskline/datasets';
import { createLoader, type LoaderOptions } from '@maskline/loader';
import { createRuns, runsArea } from '@maskline/masks';
import { decode } from '@maskline/pixels';
import { type RecipeName, recipeUrl } from 'maskline';
import { beforeAll, describe, expect, it } from 'vitest';
import { expectValidBatch } from '../../../test/support/valid-batch.js';
import { writeDemo } from '../dist/demo/files.js';
import { loadRecipe, RECIPE_NAMES } from '@maskline/recipes';
import { masklineJson, scratchFolder } from './support/cli.js';

const at = scratchFolder();
let dataset: OpenDataset;
beforeAll(async () => {
  dataset = await openDataset((await writeDemo(at('demo'))).annotations);
});

const load = (recipe: RecipeName, settings: Partial<LoaderOptions>) =>
  createLoader({ dataset, pipeline: recipeUrl(recipe), batchSize: 1, workers: 0, prefetch: 0, ...settings });

/** The first image of the demo is 640 wide and 480 high. */
async function firstBatch(recipe: RecipeName, options = {}, evaluation = true): Promise<Batch> {
  for await (const batch of load(recipe, { options, evaluation, shuffle: false })) return batch;
  throw new Error('no batch');
}

describe.each(RECIPE_NAMES)('%s', (recipe) => {
  it('runs on the demo with dense masks', async () => {
    const samples = recipe === 'multi-crop' ? 24 * 16 : 24;
    const summary = await masklineJson(
      'run',
      '--recipe',
      recipe,
      '--masks',
      'dense',
      '--batch-size',
      2,
      '--workers',
      1,
    );
    expect(summary).toMatchObject({ samples, warnings: {}, findings: [] });
  });

  it('makes valid batches that depend on the seed only in training', async () => {
    const boxesFor = async (seed: number, evaluation: boolean) => {
      const options = { masks: 'rle', ...(recipe !== 'identity' && { size: 64 }) };
      const boxes = [];
      for await (const batch of load(recipe, { options, seed, evaluation, shuffle: false, batchSize: 3 })) {
        expectValidBatch(batch);
        if (boxes.push([...batch.boxes.data]) === 3) break;
      }
      return JSON.stringify(boxes);
    };
    expect(await boxesFor(1, true)).toBe(await boxesFor(2, true));
    expect((await boxesFor(1, false)) === (await boxesFor(2, false))).toBe(recipe === 'identity');
  });

  it('checks every option, in both forms', async () => {
    const definition = await loadRecipe(recipe);
    for (const evaluation of [false, true]) {
      definition(JSON.parse(JSON.stringify(definition.defaults)), { evaluation });
      for (const key of Object.keys(definition.defaults)) {
        const make = () => definition({ [key]: 'wrong' }, { evaluation });
        expect(make, key).toThrow(expect.objectContaining({ code: 'BAD_OPTION', kind: 'usage' }));
      }
    }
  });
});

it.each<[RecipeName, number[], number[]]>([
  ['mask-rcnn', [800, 1067], [800, 1088]],
  ['detr', [800, 1066], [800, 1066]],
  ['lsj', [1024, 1024], [1024, 1024]],
  ['yolact', [550, 550], [550, 550]],
  ['retinanet', [640, 640], [640, 640]],
  ['multi-crop', [224, 224], [224, 224]],
  ['ssd', [300, 300], [300, 300]],
  ['yolo', [640, 640], [640, 640]],
])('%s evaluates at %j on a canvas of %j', async (recipe, size, canvas) => {
  const { sizes, images } = await firstBatch(recipe);
  expect([[...sizes.data], images.dims, images.type]).toEqual([size, [1, 3, ...canvas], 'float32']);
});

it('identity changes and drops nothing', async () => {
  const { annotations } = JSON.parse(readFileSync(at('demo', 'instances.json'), 'utf8'));
  const found = [];
  for await (const batch of load('identity', { evaluation: true, options: { layout: 'hwc' } })) {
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

it('normalises as asked', async () => {
  const firstPixel = async (options: object) => [
    ...(await firstBatch('identity', { layout: 'hwc', ...options })).images.data.subarray(0, 3),
  ];
  const [red, green, blue] = await firstPixel({});
  const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 4));
  expect(await firstPixel({ normalize: 'zero-to-one' })).toEqual(near(red / 255, green / 255, blue / 255));
  expect(await firstPixel({ normalize: 'detectron2' })).toEqual(near(blue - 103.53, green - 116.28, red - 123.675));
  expect((await firstPixel({ normalize: 'imagenet' }))[0]).toBeCloseTo((red / 255 - 0.485) / 0.229, 4);
  expect(await firstPixel({ normalize: 'detectron2', dtype: 'uint8' })).toEqual([blue, green, red]);
});

it.each<[RecipeName, string, number]>([
  ['retinanet', 'keras-cv', 76_725],
  ['ssd', 'torchvision', 8732],
])('%s adds %s targets', async (recipe, targets, anchors) => {
  const { boxTargets, classTargets } = tensorsOf(await firstBatch(recipe, { targets }, false));
  expect(boxTargets.dims).toEqual([1, anchors, 4]);
  expect((classTargets.data as Int32Array).some((label) => label >= 0)).toBe(true);
});

it('lists each recipe with its defaults, as the manual does', async () => {
  const { recipes } = await masklineJson('recipes');
  expect(recipes.map(({ name }: { name: string }) => name)).toEqual(RECIPE_NAMES);
  const manual = readFileSync(new URL('../../../docs/recipes.md', import.meta.url), 'utf8');
  const section = (heading: string) => manual.split(`\n## ${heading}\n`)[1].split('\n## ')[0];
  for (const { name, defaults } of recipes) {
    for (const [key, value] of Object.entries(defaults)) {
      const shown = typeof value === 'string' ? value : JSON.stringify(value);
      const setting = new RegExp(`\`${key}=([^\`]*)\``);
      const [, documented] = setting.exec(section(name) + section('Options of every recipe')) ?? [];
      expect(documented, `${name} ${key}`).toBe(shown);
    }
  }
});
