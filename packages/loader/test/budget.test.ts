import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { defaultBudget, defaultWorkers, divideBudget } from '../dist/memory/budget.js';
import { readGroupLimits } from '../dist/memory/cgroup.js';
import { machineShare } from '../dist/memory/machine.js';
import { contentOf, readAll, toyDataset, toyLoader } from './support/toys.js';

const [MIB, GIB] = [2 ** 20, 2 ** 30];
const pipeline = new URL('./support/metered-pipeline.js', import.meta.url);

/** A loader whose batches take a mebibyte, with a count of those that have been assembled on any thread. */
function metered(options = {}, collate = {}) {
  const counter = new Int32Array(new SharedArrayBuffer(4));
  const dataset = toyDataset(40);
  const counted = { ...dataset, shared: undefined, get: (index) => ({ ...dataset.get(index), fields: { counter } }) };
  const loader = toyLoader({
    dataset: counted,
    pipeline,
    batchSize: 1,
    collate: { bytes: MIB, ...collate },
    ...options,
  });
  return { loader, assembled: () => Atomics.load(counter, 0) };
}

describe.each([0, 3])('a budget, with %i workers', (workers) => {
  // A quarter goes to pictures.
  it.each([
    [1, 1.5 * MIB],
    [3, 4 * MIB],
  ])('holds %i batches in %i bytes, the caller’s included', async (places, memoryBudget) => {
    const { loader, assembled } = metered({ workers, memoryBudget, prefetch: 8 });
    for (let released = 0; released < 6; released++) {
      const batch = (await loader.read())!;
      await vi.waitFor(() => expect(assembled()).toBe(released + places), { timeout: 20_000 });
      await sleep(20);
      expect(assembled()).toBe(released + places);
      batch.release();
    }
    await loader.close();
  });

  it('changes no byte, also for a caller who keeps every batch or seeks', async () => {
    const expected = await readAll(metered().loader);
    const { loader } = metered({ workers, memoryBudget: 1.5 * MIB });
    await loader.read();
    await loader.seek(0);
    expect(contentOf((await loader.read())!)).toEqual(expected[0]);
    expect(await readAll(loader)).toEqual(expected.slice(1));
  });

  it('refuses a batch that cannot fit, before it is assembled', async () => {
    const { loader, assembled } = metered({ workers, memoryBudget: MIB - 1 });
    await expect(loader.read()).rejects.toMatchObject({
      code: 'OVER_BUDGET',
      kind: 'run',
      message: expect.stringMatching(/one toy takes 1 MiB.*a smaller toy.*memoryBudget/),
    });
    expect(assembled()).toBe(0);
  });

  it('refuses it at the allocation if the collator gives no cost', async () => {
    const loader = toyLoader({ workers, memoryBudget: MIB, collate: { bytes: 2 ** 40 } });
    await expect(loader.read()).rejects.toMatchObject({ code: 'OVER_BUDGET', actual: 2 ** 40 });
  });

  it('is not slowed for good by one large batch', async () => {
    const { loader, assembled } = metered(
      { workers, memoryBudget: 16 * MIB, prefetch: 3, shuffle: false },
      { large: 0 },
    );
    for (let read = 0; read < 34; read++) (await loader.read())!.release();
    await vi.waitFor(() => expect(assembled()).toBe(37), { timeout: 20_000 });
    await loader.close();
  });
});

describe('the parts of a budget', () => {
  const machine = { cores: 64, bytes: 2 * GIB, totalBytes: 2 * GIB };

  it('are a quarter of the rank’s memory, at most 4 GiB, and bound the default workers', () => {
    expect(defaultBudget(machine)).toBe(512 * MIB);
    expect(defaultBudget({ ...machine, bytes: 512 * GIB })).toBe(4 * GIB);
    expect([512 * MIB, MIB, 64 * GIB].map((budget) => defaultWorkers(machine, budget))).toEqual([4, 1, 64]);
    const loader = toyLoader({ workers: undefined, memoryBudget: MIB });
    expect(loader.workers).toBe(1);
    return loader.close();
  });

  it('add up to what the user gave, whatever prefetch and the cache ask for', () => {
    const { cache, pictures, batches, limit } = divideBudget(
      { machine, workers: 8, prefetch: 99, memoryBudget: GIB },
      256 * MIB,
    );
    expect([cache, cache + 8 * pictures + batches, limit]).toEqual([256 * MIB, GIB, 768 * MIB]);
    expect(() => divideBudget({ machine, workers: 1, memoryBudget: GIB }, GIB)).toThrow(/cacheBytes must be less than/);
  });

  it('give way to a prefetch or a cache, and refuse nothing, by default', () => {
    const budget = divideBudget({ machine, workers: 2, prefetch: 99 }, GIB);
    expect(budget).toMatchObject({ cache: GIB, batches: Infinity, limit: Infinity });
    expect(divideBudget({ machine, workers: 2 })).toMatchObject({ batches: 384 * MIB, limit: Infinity });
  });

  it.each([0, -1, NaN, '1GB'])('cannot be %s', (memoryBudget) => {
    expect(() => toyLoader({ memoryBudget: memoryBudget as number })).toThrow(/memoryBudget must be/);
  });
});

describe('the machine', () => {
  afterEach(() => vi.unstubAllEnvs());

  function rootWith(files: Record<string, string>) {
    const root = mkdtempSync(join(tmpdir(), 'maskline-cgroup-'));
    onTestFinished(() => rmSync(root, { recursive: true }));
    for (const [name, text] of Object.entries(files)) {
      const path = join(root, name === 'self' ? 'proc/self/cgroup' : `sys/fs/cgroup/${name}`);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `${text}\n`);
    }
    return root;
  }

  it.each([
    ['no groups', {}, { cores: Infinity, bytes: Infinity }],
    ['no limits', { self: '0::/', 'cpu.max': 'max 100000', 'memory.max': 'max' }, { cores: Infinity, bytes: Infinity }],
    ['a container', { self: '0::/', 'cpu.max': '150000 100000', 'memory.max': '1000' }, { cores: 1.5, bytes: 1000 }],
    [
      'a limit on an outer group',
      { self: '0::/job/step', 'job/cpu.max': '200000 100000', 'job/memory.max': '7', 'job/step/memory.max': '9' },
      { cores: 2, bytes: 7 },
    ],
    [
      'version 1 in a container, which sees its own group at the top',
      {
        self: '4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n0::/',
        'cpu/cpu.cfs_quota_us': '300000',
        'cpu/cpu.cfs_period_us': '100000',
        'memory/memory.limit_in_bytes': '5',
      },
      { cores: 3, bytes: 5 },
    ],
    [
      'version 1 with no quota',
      { self: '4:cpu:/', 'cpu/cpu.cfs_quota_us': '-1', 'cpu/cpu.cfs_period_us': '100000' },
      { cores: Infinity, bytes: Infinity },
    ],
  ])('is read from %s', (_, files, limits) => {
    expect(readGroupLimits(rootWith(files))).toEqual(limits);
  });

  it('is divided among the ranks of this host', () => {
    vi.stubEnv('LOCAL_WORLD_SIZE', '');
    expect(machineShare(1, 16, { cores: 0.5, bytes: 800 })).toMatchObject({ cores: 1, bytes: 800 });
    expect(machineShare(64, 16, { cores: Infinity, bytes: 800 })).toMatchObject({
      cores: 16,
      bytes: 100,
    });
    vi.stubEnv('LOCAL_WORLD_SIZE', '1000');
    expect(machineShare(2000, 16, { cores: Infinity, bytes: Infinity })).toMatchObject({
      cores: 1,
      bytes: totalmem() / 1000,
    });
  });
});
