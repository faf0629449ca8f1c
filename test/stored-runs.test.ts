import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCheckpoint } from '@maskline/loader';
import { loadRecipe, RECIPE_NAMES } from '@maskline/recipes';
import { writeBatchFile } from 'maskline';
import { describe, expect, it } from 'vitest';
import { readBatchFile } from '../apps/cli/test/support/batch-files.js';
import { scratchFolder } from '../apps/cli/test/support/cli.js';
import { describeNext, openRun } from './support/stored-runs.js';

const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));
const RELEASES = readdirSync(FIXTURES).filter((name) => name.startsWith('release-'));
const scratch = scratchFolder();

const runsIn = (folder: string) =>
  readFileSync(join(folder, 'runs.jsonl'), 'utf8')
    .replaceAll('<folder>', JSON.stringify(folder).slice(1, -1))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const largestGap = (a: ArrayLike<number>, b: ArrayLike<number>) =>
  Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));

describe.each(RELEASES)('%s', (release) => {
  const folder = join(FIXTURES, release);

  it.each(runsIn(folder))('resumes $name', async (run) => {
    const loader = await openRun(folder, run, { resume: run.checkpoint });
    try {
      const batches = await describeNext(loader, run.next.length);
      expect(batches.map(({ exact }) => exact)).toEqual(run.next.map(({ exact }) => exact));
      for (const [i, { pixels }] of batches.entries()) {
        expect(largestGap(Buffer.from(run.next[i].pixels, 'base64'), Buffer.from(pixels, 'base64'))).toBeLessThan(2);
      }
      expect(loader.checkpoint().badFiles).toEqual(run.checkpoint.badFiles);
    } finally {
      await loader.close();
    }
  });
});

// So a recipe whose batches change fails above, whether or not its version rises.
it.each(RECIPE_NAMES)('keeps runs of %s with its defaults and in evaluation', async (recipe) => {
  const runs = RELEASES.flatMap((release) => runsIn(join(FIXTURES, release))).filter((run) => run.recipe === recipe);
  expect(runs.some(({ loader }) => !loader.options && !loader.evaluation)).toBe(true);
  expect(runs.some(({ loader }) => loader.evaluation)).toBe(true);
  expect((await loadRecipe(recipe)).identity?.name).toBe(`maskline/${recipe}`);
});

it.each([
  ['lsj on coco', { recipe: 'retinanet' }, {}, 'the pipeline differs: it is maskline/retinanet@1'],
  ['lsj on coco', {}, { options: {} }, 'options.size was 48 and is 1024'],
  ['lsj with its defaults', {}, { options: { flip: 0 } }, 'options.flip was 0.5 and is 0'],
  ['masks replaced by rle', {}, { collate: {} }, 'collate.masks was "rle" and is "dense"'],
  ['the module wrap.js', { module: 'own.js' }, {}, 'the pipeline differs'],
  ['budgets among the options', {}, { options: { size: 32, mosaic: 1 } }, undefined],
  ['lsj on coco', {}, { options: { size: { width: 48, height: 48 } } }, undefined],
  ['the module re-export.js', {}, { options: { size: 40, flip: 0.5 } }, undefined],
  ['masks replaced by rle', {}, { options: { size: 48, masks: 'rle' }, collate: {} }, undefined],
])('compares the checkpoint of 42f7c8b for %s with %j and %j', async (name, change, settings, mismatch) => {
  const folder = join(FIXTURES, 'release-42f7c8b');
  const run = { ...runsIn(folder).find((each) => each.name === name), ...change };
  const loader = await openRun(folder, run, { ...settings, resume: run.checkpoint, allowMismatch: true });
  await loader.ready().finally(() => loader.close());
  expect(loader.mismatches[0]).toBe(mismatch);
});

it.each(['dense', 'bits', 'rle'])('follows a checkpoint file of 42f7c8b with its batch file: %s', async (masks) => {
  const folder = join(FIXTURES, 'release-42f7c8b');
  const run = { dataset: 'data/keypoints.json', data: { images: 'data/yolo/images' }, recipe: 'retinanet' };
  const resume = await readCheckpoint(join(folder, 'batches', `${masks}.checkpoint.json`));
  const loader = await openRun(folder, run, { batchSize: 2, options: { size: 16 }, collate: { masks }, resume });
  await writeBatchFile(scratch(masks), await loader.read().finally(() => loader.close()));

  const [then, now] = [join(folder, 'batches', `${masks}.safetensors`), scratch(masks)].map(readBatchFile);
  const { images, ...labels } = then.tensors;
  const { batchFormat, ...metadata } = then.metadata;
  expect(now).toMatchObject({ metadata, tensors: { ...labels, images: { dtype: 'F32', shape: images.shape } } });
  expect(JSON.parse(now.metadata.batchFormat)).toMatchObject(JSON.parse(batchFormat));
  const level = 1 / Math.min(...JSON.parse(batchFormat).normalization.std);
  expect(largestGap(images.data, now.tensors.images.data)).toBeLessThan(1.001 * level);
});
