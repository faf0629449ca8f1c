import { spawn } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { readBatchFolder } from './support/batch-files.js';
import {
  finished,
  LAUNCHER,
  maskline,
  masklineJson,
  pipelineFile,
  scratchFolder,
  start,
  words,
} from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();
const QUICK = words('--recipe identity --workers 0');
let dataset: string;
beforeAll(async () => {
  dataset = await writeSmallCoco(at('data'), 6);
});

describe('maskline run', () => {
  it('prints one object on stdout, and plain lines on stderr', async () => {
    const { status, stdout, stderr } = await maskline('run', dataset, QUICK, words('--batch-size 3 --epochs 2 --json'));
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ samples: 12, batches: 4, instances: 12, seconds: expect.any(Number) });
    for (const part of ['4/4 batches', 'Waited for batches', 'render', 'Dropped instances: 0'])
      expect(stderr).toContain(part);
    expect(stderr).not.toContain('\u001b');
  });

  it('writes batches by step, with a short last one in evaluation', async () => {
    await masklineJson('run', dataset, QUICK, words('--eval --batch-size 4 --out'), at('eval'));
    expect(readdirSync(at('eval'))).toEqual(['batch-000000.safetensors', 'batch-000001.safetensors']);
    const [first, last] = readBatchFolder(at('eval'));
    expect([first.imageIds, last.imageIds]).toEqual([
      [1, 2, 3, 4],
      [5, 6],
    ]);
    expect(last.tensors.images).toMatchObject({ dtype: 'U8', shape: [2, 3, 40, 54] });
    expect([...last.tensors.boxes.data]).toEqual([8, 6, 28, 30, 8, 6, 28, 30]);
    expect(last.metadata).toMatchObject({ masklineVersion: '1', annotationIds: '[105,106]' });
    expect(JSON.parse(last.metadata.batchFormat)).toMatchObject({ layout: 'chw', boxes: 'xyxy', normalized: false });
  });

  it('writes ids as the source did', async () => {
    const file = await writeSmallCoco(at('ids'), 2, ({ annotations }) => Object.assign(annotations[1], { id: 'é1' }));
    writeFileSync(file, readFileSync(file, 'utf8').replace('"id":101', '"id":9007199254740993'));
    await masklineJson('run', file, QUICK, '--eval', '--out', at('ids-out'));
    expect(readBatchFolder(at('ids-out'))[0].metadata.annotationIds).toBe('[9007199254740993,"é1"]');
  });

  it("lets a pipeline file's collator edit masks, in memory that is reused", async () => {
    const flags = [
      '--pipeline',
      pipelineFile('mask-editing-pipeline.js'),
      ...words('--batch-size 2 --workers 1 --epochs 6'),
    ];
    expect(await masklineJson('run', dataset, ...flags)).toMatchObject({ batches: 18 });
  });

  it("sets a pipeline file's options, and replaces its masks", async () => {
    const options = words('--set size=24 layout=hwc --masks bits --workers 1 --max-batches 1 --batch-size 2');
    await masklineJson('run', dataset, '--pipeline', pipelineFile('own-pipeline.js'), options, '--out', at('own'));
    const [{ tensors }, ...others] = readBatchFolder(at('own'));
    expect([tensors.images.shape, tensors.maskBits.shape, tensors.maskRuns]).toEqual([
      [2, 24, 24, 3],
      [2, 24, 3],
      undefined,
    ]);
    expect(others).toEqual([]);
  });

  it('passes the data options on, and names the flag that a finding needs', async () => {
    const file = await writeSmallCoco(at('crowds'), 4, ({ annotations }) =>
      annotations.forEach((each) => (each.iscrowd = 1)),
    );
    expect((await maskline('run', file, QUICK)).stderr).toMatch(/ONLY_CROWDS[^]*--clear-crowds/);
    const options = words('--eval --clear-crowds --merge-categories zebra=rare --pin-categories zebra,common');
    await masklineJson('run', file, QUICK, options, '--out', at('cleared'));
    const [{ tensors }] = readBatchFolder(at('cleared'));
    expect([[...tensors.crowd.data], [...tensors.labels.data]]).toEqual([
      [0, 0, 0, 0],
      [0, 1, 1, 1],
    ]);
  });

  it('repeats images of rare classes', async () => {
    const options = words('--batch-size 1 --repeat-threshold 0.67 --out');
    await masklineJson('run', dataset, QUICK, options, at('repeated'));
    const ids = readBatchFolder(at('repeated')).flatMap(({ imageIds }) => imageIds);
    expect(ids.sort()).toEqual([1, 1, 2, 3, 4, 5, 6]);
  });

  it('finishes when nobody reads its output', async () => {
    const child = start('run', dataset, QUICK, '--json', '--batch-size', 3, '--out', at('unread'));
    child.stdout.destroy();
    child.stderr.destroy();
    expect((await finished(child)).status).toBe(0);
    expect(readdirSync(at('unread'))).toHaveLength(2);
  });
});

it.each([
  ['run --bogus', 'unknown option'],
  ['run --batch-size 2.5', 'whole number from 1'],
  ['run --recipe lsj --pipeline x.js', 'cannot be used with'],
  ['run --pipeline absent.js', 'a file that exists'],
  ['run --set sise=3', 'unknown option sise; it takes size'],
  ['run --set size', 'KEY=VALUE'],
  ['run --rank 2 --world-size 2', 'rank must be'],
  ['run --images .', 'given with a dataset'],
  ['check', 'missing required argument'],
])('`maskline %s` is wrong usage', async (command, message) => {
  expect(await maskline(words(command))).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

it.each([
  ['--version', 0],
  ['check absent.json', 1],
  ['run --bogus', 2],
])('`maskline %s` ends a process with status %i, and says the same there', async (command, status) => {
  const outcome = await finished(start(words(command)));
  expect(outcome.status).toBe(status);
  expect(await maskline(words(command))).toEqual(outcome);
});

it('leaves no signal handler behind', async () => {
  const handlers = () => [process.listeners('SIGINT'), process.listeners('SIGTERM')];
  const before = handlers();
  await masklineJson('run', dataset, QUICK);
  expect(handlers()).toEqual(before);
});

it('says when it is not built', async () => {
  mkdirSync(at('unbuilt', 'bin'), { recursive: true });
  cpSync(LAUNCHER, at('unbuilt', 'bin', 'maskline.cjs'));
  const { status, stderr } = await finished(spawn(process.execPath, [at('unbuilt', 'bin', 'maskline.cjs')]));
  expect([status, stderr]).toEqual([1, expect.stringContaining('npm run build')]);
});
