import { deepStrictEqual } from 'node:assert';
import { IDENTITY } from '@maskline/core';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { divideBudget, recentCapacity } from '../dist/memory/budget.js';
import { RecentLease } from '../dist/memory/recent-lease.js';
import { createRecentMemory } from '../dist/memory/recent-table.js';
import { range } from './support/toys.js';

const pictureOf = (id: number) => {
  const width = 1 + ((id * 37) % 200);
  const data = Uint8Array.from({ length: 3 * width }, (_, i) => i + id);
  return { width, height: 1, data, toPicture: IDENTITY, warnings: [{ code: 'NOTE', message: `猫 ${id}` }] };
};

const obtain = (lease: RecentLease, id: number, decode = async () => pictureOf(id)) =>
  lease.obtain(`file ${id}`, 3, decode);

const idsIn = (memory) => {
  const lease = new RecentLease(memory);
  const ids = range(30).filter((id) => lease.get(`file ${id}`));
  lease.end();
  return ids;
};

it('never overwrites what a batch holds, and keeps within its count', async () => {
  const steps = fc.array(fc.tuple(fc.nat(2), fc.option(fc.nat(29))), { minLength: 60, maxLength: 120 });
  const property = fc.asyncProperty(steps, fc.integer({ min: 1, max: 12 }), fc.nat(6000), async (list, most, bytes) => {
    const memory = createRecentMemory(most, bytes);
    const open = () => ({ lease: new RecentLease(structuredClone(memory)), held: new Map() });
    const batches = range(3).map(open);
    for (const [which, id] of list) {
      const { lease, held } = batches[which];
      if (id !== null) held.set(id, await obtain(lease, id));
      else {
        for (const [id, picture] of held) deepStrictEqual(picture, pictureOf(id));
        lease.end();
        batches[which] = open();
      }
    }
    expect(idsIn(memory).length).toBeLessThanOrEqual(most);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

it('lets the oldest picture go that no batch holds', async () => {
  const memory = createRecentMemory(3, 1e4);
  await obtain(new RecentLease(memory), 0);
  for (const id of [1, 2, 3, 4]) {
    const lease = new RecentLease(memory);
    await obtain(lease, id);
    lease.end();
  }
  expect(idsIn(memory)).toEqual([0, 3, 4]);
});

it('waits for a picture that another thread has begun, and takes over if that fails', async () => {
  const memory = createRecentMemory(3, 1e4);
  const [one, other] = range(2).map(() => new RecentLease(memory));
  const decode = vi.fn(async () => pictureOf(1));
  expect(await Promise.all([obtain(one, 1, decode), obtain(other, 1, decode)])).toEqual([pictureOf(1), pictureOf(1)]);
  expect(decode).toHaveBeenCalledOnce();
  const results = await Promise.allSettled([obtain(one, 2, () => Promise.reject(new Error('bad'))), obtain(other, 2)]);
  expect(results).toMatchObject([{ reason: { message: 'bad' } }, { value: pictureOf(2) }]);
});

it('keeps no picture so large that few of its kind would fit', async () => {
  const decode = vi.fn(async () => pictureOf(1));
  const lease = new RecentLease(createRecentMemory(64, 1e4));
  await lease.obtain('large', 2000, decode);
  await lease.obtain('small', 1000, decode);
  expect(decode.mock.calls).toEqual([[false], [true]]);
});

it('holds nothing for a batch that ended during a decode', async () => {
  const memory = createRecentMemory(1, 1e4);
  const lease = new RecentLease(memory);
  const late = obtain(lease, 1);
  lease.end();
  expect((await late).data.buffer).not.toBe(memory.records);
  await obtain(new RecentLease(memory), 2);
  expect(idsIn(memory)).toEqual([2]);
});

it("stays within Ultralytics' count of pictures, and within the pictures' part of the budget", () => {
  for (const batchSize of [1, 8, 64, 1024]) {
    expect(recentCapacity({ batchSize, workers: 2 })).toBeLessThanOrEqual(Math.min(8 * batchSize, 1000));
  }
  const machine = { bytes: 2 ** 33, totalBytes: 2 ** 33, cores: 4 };
  const { recent, picturesBesideRecent, batches } = divideBudget({ machine, workers: 3, memoryBudget: 1e8 });
  expect(recent + 3 * picturesBesideRecent + batches).toBeLessThanOrEqual(1e8);
});
