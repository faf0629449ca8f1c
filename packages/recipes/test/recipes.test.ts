import { readFileSync } from 'node:fs';
import { COLLATOR_DEFAULTS } from '@maskline/collate';
import { type Batch, tensorsOf } from '@maskline/core';
import { fromImages } from '@maskline/datasets';
import { encodeImage } from '@maskline/pixels';
import { COMMON_DEFAULTS, loadRecipe, RECIPE_NAMES, type RecipeName } from '@maskline/recipes';
import { describe, expect, it } from 'vitest';
import { expectValidBatch } from '../../../test/support/valid-batch.js';
import { load } from './support.js';

const data = new Uint8Array(640 * 480 * 3).map((_, i) => 40 + 70 * (i % 3));
const image = await encodeImage({ kind: 'raw', width: 640, height: 480, data }, { format: 'jpeg' });
const onePhoto = await fromImages([{ image, instances: [{ label: 0, box: [200, 120, 440, 360] }] }], {
  categories: ['a'],
});

async function firstBatch(recipe: RecipeName, options = {}, evaluation = true): Promise<Batch> {
  for await (const batch of load(recipe, { dataset: onePhoto, options, evaluation })) return batch;
  throw new Error('no batch');
}

const read = (path: string) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const section = (heading: string) => read('docs/recipes.md').split(`\n## ${heading}\n`)[1].split('\n## ')[0];

describe.each(RECIPE_NAMES)('%s', (recipe) => {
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

  it('has the defaults that the manual gives', async () => {
    for (const [key, value] of Object.entries((await loadRecipe(recipe)).defaults)) {
      const setting = new RegExp(`\`${key}=([^\`]*)\``);
      const [, documented] = setting.exec(section(recipe) + section('Options of every recipe')) ?? [];
      const isTheCollators = (key in COLLATOR_DEFAULTS || key === 'canvas') && value === COMMON_DEFAULTS[key];
      const shown = typeof value === 'string' ? value : JSON.stringify(value);
      expect(documented, key).toBe(isTheCollators ? undefined : shown);
    }
  });
});

it("takes the collator's defaults, as its manual gives them", () => {
  const rows = read('packages/collate/README.md')
    .split('## Options')[1]
    .matchAll(/^\| `(\w+)` +\|([^|]*)\|/gm);
  const documented = Object.fromEntries([...rows].map(([, key, value]) => [key, value.trim().replaceAll('`', '')]));
  const shown = Object.entries(COLLATOR_DEFAULTS).map(([key, value]) => [key, String(value ?? '')]);
  expect(documented).toEqual({ ...Object.fromEntries(shown), maxBytes: `${COLLATOR_DEFAULTS.maxBytes / 2 ** 30} GiB` });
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
  ['rt-detr', [640, 640], [640, 640]],
])('%s evaluates at %j on a canvas of %j', async (recipe, size, canvas) => {
  const { sizes, images } = await firstBatch(recipe);
  expect([[...sizes.data], images.dims, images.type]).toEqual([size, [1, 3, ...canvas], 'float32']);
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
