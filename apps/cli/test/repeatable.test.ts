import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRandom } from '@maskline/core';
import { beforeAll, describe, expect, it } from 'vitest';
import { batchNames, readBatchFolder } from './support/batch-files.js';
import {
  finished,
  hashFolder,
  LAUNCHER,
  maskline,
  masklineJson,
  scratchFolder,
  start,
  until,
  words,
} from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const FLAKY_SYSTEM = new URL('./support/flaky-system.js', import.meta.url).href;

const at = scratchFolder();
let dataset: string;
beforeAll(async () => {
  dataset = await writeSmallCoco(at('data'), 10);
});

it.each([
  ['yolo', 'size=96 mixup=0.5 copyPaste=0.5 degrees=20'],
  ['lsj', 'size=96 minVisibility=0.5 skipEmpty=true'],
  ['ssd', 'size=64'],
])('%s writes the same bytes with 0, 1 and 4 workers', async (recipe, options) => {
  const hashes = [];
  for (const workers of [0, 1, 4]) {
    const out = at(`${recipe}-${workers}`);
    const flags = words(`--recipe ${recipe} --masks dense --batch-size 4 --seed 5 --set ${options}`);
    await masklineJson('run', flags, '--workers', workers, '--out', out);
    hashes.push(hashFolder(out));
  }
  expect(new Set(Object.values(hashes[0])).size).toBe(6);
  expect(hashes).toEqual([hashes[0], hashes[0], hashes[0]]);
});

describe('a run with a checkpoint', () => {
  const FLAGS = words('--recipe yolo --set size=48 skipEmpty=true --masks dense --batch-size 2 --epochs 16');
  const STEPS = 80;
  const resumable = (name: string) => ['run', dataset, ...FLAGS, '--out', at(name), '--checkpoint', at(`${name}.json`)];
  const written = (name: string) => (existsSync(at(name)) ? batchNames(at(name)).length : 0);
  let uninterrupted: object;
  beforeAll(async () => {
    await masklineJson('run', dataset, FLAGS, '--workers', 1, '--out', at('whole'));
    uninterrupted = hashFolder(at('whole'));
  });

  it('ends with the same files after SIGKILL at random points, with any number of workers, on a failing system', async () => {
    const random = createRandom('kills', 1);
    for (const workers of [2, 0, 3, 1]) {
      const target = written('killed') + random.integer(1, 8);
      const flags = words(`--workers ${workers} --on-error skip --error-budget 1`);
      const child = spawn(process.execPath, ['--import', FLAKY_SYSTEM, LAUNCHER, ...resumable('killed'), ...flags]);
      const outcome = finished(child);
      await until(() => written('killed') >= target, child);
      await new Promise((resolve) => setTimeout(resolve, random.integer(0, 5)));
      child.kill('SIGKILL');
      expect(await outcome).toMatchObject({ signal: 'SIGKILL', stderr: expect.stringContaining('injected a fault') });
    }
    const before = written('killed');
    const { batches } = await masklineJson(resumable('killed'), '--workers', 2);
    // The batch that was written but not yet recorded is made again.
    expect([STEPS - before, STEPS - before + 1]).toContain(batches);
    expect(hashFolder(at('killed'))).toEqual(uninterrupted);
    expect(await masklineJson(resumable('killed'), '--workers', 0)).toMatchObject({ batches: 0 });
  });

  it.skipIf(process.platform === 'win32')('closes on Ctrl-C with every written batch recorded', async () => {
    const child = start(resumable('stopped'), '--workers', 2);
    const outcome = finished(child);
    await until(() => written('stopped') >= 2, child);
    child.kill('SIGINT');
    expect(await outcome).toMatchObject({ status: 130, stderr: expect.stringContaining('stopped by SIGINT') });
    const { epoch, batch } = JSON.parse(readFileSync(at('stopped.json'), 'utf8'));
    expect(Object.keys(hashFolder(at('stopped')))).toHaveLength(5 * epoch + batch);
  });

  it('refuses other settings, unless that is allowed', async () => {
    const once = [...resumable('other'), ...words('--workers 0 --max-batches 1')];
    await masklineJson(once);
    const refused = await maskline(once, '--seed', 9, '--workers', 1);
    expect(refused).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/seed was 0 and is 9.*--allow-mismatch/),
    });
    await masklineJson(once, '--seed', 9, '--allow-mismatch');
    expect(written('other')).toBe(2);
  });
});

describe('ranks', () => {
  const asRank = (rank: number, worldSize: number, out: string, flags: string) => [
    ...['run', dataset, '--out', at(out)],
    ...words(`--workers 0 --rank ${rank} --world-size ${worldSize} ${flags}`),
  ];

  async function idsByRank(name: string, worldSize: number, flags: string) {
    const ids = [];
    for (let rank = 0; rank < worldSize; rank++) {
      expect((await maskline(asRank(rank, worldSize, name + rank, flags))).status).toBe(0);
      ids.push(readBatchFolder(at(name + rank)).map(({ imageIds }) => imageIds));
    }
    return ids;
  }

  it('train on different images', async () => {
    const ids = await idsByRank('train', 2, '--recipe identity --batch-size 5');
    expect(ids.map((batches) => batches.map(({ length }) => length))).toEqual([[5], [5]]);
    expect(new Set(ids.flat(2)).size).toBe(10);
  });

  it('evaluate each image exactly once', async () => {
    const ids = await idsByRank('eval', 3, '--recipe identity --eval --batch-size 3');
    expect(ids).toEqual([[[1, 4, 7], [10]], [[2, 5, 8]], [[3, 6, 9]]]);
  });

  it('cannot share a folder, even when they start together', async () => {
    const outcomes = await Promise.all(
      [0, 1].map((rank) => finished(start(asRank(rank, 2, 'shared', '--recipe identity')))),
    );
    expect(outcomes.map(({ status }) => status).sort()).toEqual([0, 2]);
    expect(outcomes.find(({ status }) => status === 2)?.stderr).toContain('its own --out');
  });
});
