import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCheckpoint } from '@maskline/loader';
import { writeBatchFile } from 'maskline';
import { describe, expect, it } from 'vitest';
import { readBatchFile } from '../apps/cli/test/support/batch-files.js';
import { scratchFolder } from '../apps/cli/test/support/cli.js';
import { describeNext, openRun } from './support/stored-runs.js';

const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));
const scratch = scratchFolder();

const runsIn = (folder: string) =>
  readFileSync(join(folder, 'runs.jsonl'), 'utf8')
    .replaceAll('<folder>', JSON.stringify(folder).slice(1, -1))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const largestGap = (a: ArrayLike<number>, b: ArrayLike<number>) =>
  Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));

describe.each(readdirSync(FIXTURES).filter((name) => name.startsWith('release-')))('%s', (release) => {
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
