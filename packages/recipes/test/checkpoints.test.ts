import { tensorsOf } from '@maskline/core';
import type { Checkpoint, LoaderOptions } from '@maskline/loader';
import { IMAGENET } from '@maskline/normalize';
import { loadRecipe, RECIPE_NAMES, type RecipeName } from '@maskline/recipes';
import { describe, expect, it } from 'vitest';
import { load } from './support.js';

type Settings = Partial<LoaderOptions>;

async function checkpointOf(recipe: RecipeName, settings: Settings = {}): Promise<Checkpoint> {
  const loader = load(recipe, settings);
  await loader.ready().finally(() => loader.close());
  return JSON.parse(JSON.stringify(loader.checkpoint()));
}

async function mismatches(recipe: RecipeName, resume: Checkpoint, settings: Settings = {}) {
  const loader = load(recipe, { ...settings, resume, allowMismatch: true });
  await loader.ready().finally(() => loader.close());
  return loader.mismatches;
}

async function firstBatch(recipe: RecipeName, settings: Settings) {
  for await (const batch of load(recipe, { ...settings, batchSize: 2 })) {
    const tensors = Object.entries(tensorsOf(batch));
    const bytes = tensors.map(([name, { data }]) => [name, Buffer.from(data.slice().buffer).toString('base64')]);
    return { format: batch.format, ...Object.fromEntries(bytes) };
  }
}

it('stores a recipe by name and version, with its options after defaults and without budgets', async () => {
  const { version, fingerprint } = await checkpointOf('lsj', { options: { size: 64, cacheBytes: 9, masks: 'rle' } });
  expect([version, fingerprint.pipeline]).toEqual([1, 'maskline/lsj@1']);
  expect(fingerprint.options).toEqual({
    ...{ size: 64, range: [0.1, 2], flip: 0.5, fill: 128, minVisibility: 0, boxesFromMasks: true, antialias: true },
    ...{ normalize: 'imagenet', skipEmpty: false },
  });
  expect(fingerprint.collate).toEqual({
    ...{ stride: 1, layout: 'chw', dtype: 'float32', deferNormalization: false, masks: 'rle', maskStride: 1 },
    ...{ boxes: 'xyxy', labels: 'index', crowds: 'keep', groupByAspect: false, reducedDecode: false, hooks: 0 },
  });
});

const OTHER_VALUES = {
  ...{ size: 64, maxSize: 900, count: 3, resize: 300, fill: [1, 2, 3], range: [0.5, 1], sizeBeforeCrop: [400, 500] },
  ...{ cropSides: [300, 600], targets: 'torchvision', normalize: 'detectron2', stride: 2, canvas: 2048, layout: 'hwc' },
  ...{ masks: 'bits', maskStride: 2, boxes: 'xywh', labels: 'id', crowds: 'drop', partners: 'recent', plainFrom: 3 },
  ...{ copyPasteMode: 'flip', ignoreLabel: 255 },
};

describe.each(RECIPE_NAMES)('%s', (recipe) => {
  it('resumes with every default spelled out, or null, and with other budgets', async () => {
    const { defaults } = await loadRecipe(recipe);
    const resume = await checkpointOf(recipe);
    const budgets = { cacheBytes: 1e6, maxBytes: 1e9 };
    const nulls = Object.fromEntries(Object.keys(defaults).map((key) => [key, null]));
    for (const settings of [{ options: defaults }, { options: nulls }, { options: budgets }, { collate: budgets }]) {
      expect(await checkpointOf(recipe, settings)).toEqual(resume);
      expect(await mismatches(recipe, resume, settings)).toEqual([]);
    }
  });

  it('names any other option that is changed', async () => {
    const { maxBytes, cacheBytes, ...deciding } = (await loadRecipe(recipe)).defaults;
    expect([maxBytes, cacheBytes]).toEqual([2 ** 31, 0]);
    const isRaw = deciding.normalize === 'none';
    if (isRaw) delete deciding.deferNormalization;
    const others = { ...OTHER_VALUES, dtype: isRaw ? 'float32' : 'uint8' };
    const resume = await checkpointOf(recipe);
    for (const [key, value] of Object.entries(deciding)) {
      const options = { [key]: others[key] ?? (typeof value === 'boolean' ? !value : 0.25) };
      const name = key === 'canvas' ? 'size' : key;
      expect(await mismatches(recipe, resume, { options })).toContainEqual(expect.stringContaining(`.${name} was `));
    }
  });

  it('resumes a checkpoint from before any one of its options existed', async () => {
    const resume = await checkpointOf(recipe);
    for (const key of Object.keys(resume.fingerprint.options)) {
      const options = { ...resume.fingerprint.options, [key]: undefined };
      expect(await mismatches(recipe, { ...resume, fingerprint: { ...resume.fingerprint, options } })).toEqual([]);
    }
  });
});

const KERAS_DEFAULTS = { strides: [8, 16, 32, 64, 128], sizes: [32, 64, 128, 256, 512], negativeIou: 0.4 };

it.each<[RecipeName, object, object, object?]>([
  ['lsj', {}, { size: { width: 32, height: 32 } }],
  ['yolo', {}, { fill: [114, 114, 114] }],
  ['mask-rcnn', {}, { size: [32] }],
  ['detr', { crop: 1, sizeBeforeCrop: 40 }, { crop: 1, sizeBeforeCrop: [40, 40], size: [32] }],
  ['multi-crop', { size: 28, count: 2 }, { size: { width: 28, height: 28 }, count: 2, resize: 32 }],
  ['lsj', { masks: 'rle', canvas: 40 }, {}, { masks: 'rle', size: { width: 40, height: 40 } }],
  ['lsj', {}, { masks: 'rle' }, { masks: 'dense' }],
  ['lsj', {}, { dtype: 'float32' }],
  ['lsj', {}, {}, { dtype: 'float32' }],
  ['lsj', { dtype: 'uint8' }, { deferNormalization: true }],
  ['lsj', { normalize: 'none' }, { normalize: 'none', dtype: 'uint8' }],
  ['lsj', {}, { normalize: { ...IMAGENET, order: 'rgb', allowUnusual: true } }],
  ['yolo', {}, { normalize: { mean: [0, 0, 0], std: [255, 255, 255], scale: '0-255' } }],
  ['retinanet', { targets: 'keras-cv' }, { targets: { convention: 'keras-cv', ...KERAS_DEFAULTS } }],
  ['ssd', { size: 300, targets: 'torchvision' }, { size: 300, targets: { clip: true, positiveIou: 0.5 } }],
])('%s with %j is the same run as with %j, collate %j', async (recipe, one, other, collate = {}) => {
  const first = { options: { size: 32, ...one } };
  const second = { options: { size: 32, ...other }, collate: { ...collate } };
  expect(await firstBatch(recipe, second)).toEqual(await firstBatch(recipe, first));
  expect(await mismatches(recipe, await checkpointOf(recipe, first), second)).toEqual([]);
  expect(await mismatches(recipe, await checkpointOf(recipe, second), first)).toEqual([]);
});

it.each<[RecipeName, object, object, string]>([
  ['lsj', { size: 32 }, { size: { width: 32, height: 30 } }, 'options.size was 32 and is {"width":32,"height":30}'],
  ['mask-rcnn', { size: [32, 40] }, { size: [40, 32] }, 'options.size was [32,40] and is [40,32]'],
  ['lsj', {}, { normalize: { ...IMAGENET, order: 'bgr', allowUnusual: true } }, 'options.normalize was "imagenet"'],
  ['ssd', { targets: {} }, { targets: { clip: false } }, 'options.targets was "torchvision" and is {"clip":false}'],
  ['ssd', { targets: { positiveIou: 0.6 } }, { targets: { positiveIou: 0.7 } }, 'options.targets.positiveIou was 0.6'],
])('%s with %j is not the same run as with %j', async (recipe, one, options, words) => {
  const resume = await checkpointOf(recipe, { options: { ...one } });
  await expect(load(recipe, { options: { ...options }, resume }).ready()).rejects.toMatchObject({
    code: 'CHECKPOINT_MISMATCH',
    message: expect.stringContaining(words),
  });
});

it('names another recipe, and not the options that came with it', async () => {
  expect(await mismatches('yolo', await checkpointOf('ssd'))).toEqual([
    'the pipeline differs: it was maskline/ssd@1 and is maskline/yolo@1',
  ]);
});

it('is the same recipe by URL and inline', async () => {
  expect(await mismatches('ssd', await checkpointOf('ssd'), { pipeline: await loadRecipe('ssd') })).toEqual([]);
});
