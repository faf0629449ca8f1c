import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { finished, hashFolder, LAUNCHER, maskline, masklineJson, scratchFolder } from './support/cli.js';

const at = scratchFolder();

it('writes a sound dataset with the cases that break loaders, and never over another', async () => {
  expect((await maskline('demo', '--out', at('demo'))).status).toBe(0);
  const report = await masklineJson('check', at('demo', 'instances.json'), '--decode');
  expect(report).toMatchObject({ images: 24, findings: [], emptyImages: 1, instancesPerImage: { max: 529 } });

  const { images, annotations } = JSON.parse(readFileSync(at('demo', 'instances.json'), 'utf8'));
  const distinct = (items: never[], key: (item: never) => unknown) => [...new Set(items.map(key))].sort();
  expect(distinct(images, ({ width, height }) => `${width}x${height}`)).toHaveLength(8);
  expect(distinct(annotations, ({ segmentation: { counts } }) => typeof counts)).toEqual([
    'object',
    'string',
    'undefined',
  ]);
  expect(distinct(annotations, ({ iscrowd }) => iscrowd)).toEqual([0, 1]);
  expect(distinct(annotations, ({ keypoints }) => Boolean(keypoints))).toEqual([false, true]);

  expect(await maskline('demo', '--out', at('demo'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('exists'),
  });
});

it('is the same for processes that make it at once, and is mended when a file is gone', async () => {
  mkdirSync(at('tmp'));
  const env = { ...process.env, TMPDIR: at('tmp'), TEMP: at('tmp') };
  const run = async (out: string) => {
    const args = [LAUNCHER, 'run', '--recipe', 'identity', '--workers', '0', '--out', at(out)];
    expect((await finished(spawn(process.execPath, args, { env }))).status).toBe(0);
    return hashFolder(at(out));
  };
  const [first, second] = await Promise.all([run('a'), run('b')]);
  expect(second).toEqual(first);
  rmSync(at('tmp', readdirSync(at('tmp'))[0], 'images', '05.jpg'));
  expect(await run('c')).toEqual(first);
});
