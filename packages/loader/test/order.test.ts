import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { idsOf, range, readAll, sorted, toyDataset, toyLoader } from './support/toys.js';

const shapes = fc.record({
  length: fc.integer({ min: 1, max: 40 }),
  batchSize: fc.integer({ min: 1, max: 6 }),
  worldSize: fc.integer({ min: 1, max: 5 }),
  groupByAspect: fc.boolean(),
});
const seeded = { seed: 1, numRuns: 40 };
const onEachRank = (worldSize, options) =>
  Promise.all(range(worldSize).map((rank) => readAll(toyLoader({ ...options, rank, worldSize }))));

describe('training order', () => {
  it('keeps the dataset order without shuffle, and tops the last batch up from the start', async () => {
    expect(await idsOf({ dataset: toyDataset(6), shuffle: false })).toEqual([range(4), [4, 5, 0, 1]]);
    expect(await idsOf({ dataset: toyDataset(2), shuffle: false, batchSize: 5 })).toEqual([[0, 1, 0, 1, 0]]);
  });

  it('is pinned for a seed, since checkpoints depend on it', async () => {
    const dataset = toyDataset(8, { empty: [2], rare: [5] });
    expect((await idsOf({ dataset, seed: 7 })).join(' ')).toMatchInlineSnapshot(`"4,7,6,5 1,0,3,2"`);
    const everything = { repeatThreshold: 0.5, collate: { groupByAspect: true }, options: { dropEmpty: true } };
    expect((await idsOf({ dataset, seed: 7, ...everything })).join(' ')).toMatchInlineSnapshot(
      `"1,5,1,4 1,4,7,5 0,6,3,0"`,
    );
  });

  it('differs between seeds and between epochs', async () => {
    const [first, second] = await idsOf({ batchSize: 20, epochs: 2 });
    const [otherSeed] = await idsOf({ batchSize: 20, seed: 1 });
    expect([first, second, otherSeed].map(sorted)).toEqual([range(20), range(20), range(20)]);
    expect(new Set([first, second, otherSeed].map(String)).size).toBe(3);
  });

  it('gives all ranks as many full batches, which together hold every image and every slot', () =>
    fc.assert(
      fc.asyncProperty(shapes, async ({ length, batchSize, worldSize, groupByAspect }) => {
        const ranks = await onEachRank(worldSize, {
          dataset: toyDataset(length),
          batchSize,
          collate: { groupByAspect },
        });
        const batches = ranks.flat();
        expect(new Set(ranks.map((own) => own.length)).size).toBe(1);
        expect(sorted(batches.flatMap(({ slots }) => slots))).toEqual(range(batches.length * batchSize));
        expect(sorted(new Set(batches.flatMap(({ ids }) => ids)))).toEqual(range(length));
        if (groupByAspect) for (const { ids } of batches) expect(new Set(ids.map((id) => id % 3 === 0)).size).toBe(1);
        else expect(ranks[0].length).toBe(Math.ceil(length / (batchSize * worldSize)));
      }),
      seeded,
    ));

  it('keeps ranks in step, with equal checkpoints, when samples are filtered or skipped', async () => {
    const dataset = toyDataset(24, { empty: [1, 2, 3], bad: [4, 5] });
    const options = { dataset, worldSize: 3, onError: 'skip', options: { dropEmpty: true } } as const;
    const loaders = range(3).map((rank) => toyLoader({ ...options, rank }));
    const batches = (await Promise.all(loaders.map(readAll))).flat();
    expect(batches.map(({ ids }) => ids.length)).toEqual([4, 4, 4, 4, 4, 4]);
    expect(batches.flatMap(({ ids }) => ids).filter((id) => id >= 1 && id <= 5)).toEqual([]);
    expect(new Set(loaders.map((loader) => JSON.stringify(loader.checkpoint()))).size).toBe(1);
  });

  it('keeps the views of a slot together', async () => {
    const [{ slots, ids }] = await readAll(toyLoader({ batchSize: 2, shuffle: false, options: { views: 3 } }));
    expect(slots).toEqual([0, 0, 0, 1, 1, 1]);
    expect(ids).toEqual(slots);
  });

  it('repeats a rare class by the root of threshold over frequency, in epochs of one length', async () => {
    const [rare, epochs] = [[3, 4, 5, 6], 200];
    // sqrt(0.625 / 0.1) = 2.5, so an epoch has 36 + 10 slots.
    const loader = toyLoader({ dataset: toyDataset(40, { rare }), repeatThreshold: 0.625, batchSize: 46, epochs });
    const batches = await readAll(loader);
    expect(batches.length).toBe(epochs);
    for (const id of range(40)) {
      const counts = batches.map(({ ids }) => ids.filter((other) => other === id).length);
      expect(sorted(new Set(counts))).toEqual(rare.includes(id) ? [2, 3] : [1]);
      expect(Math.abs(counts.reduce((a, b) => a + b) / epochs - (rare.includes(id) ? 2.5 : 1))).toBeLessThan(0.12);
    }
  });
});

describe('evaluation order', () => {
  it('deals 10 images to 4 ranks', async () => {
    const ranks = await onEachRank(4, { dataset: toyDataset(10), evaluation: true, batchSize: 2 });
    expect(ranks.map((own) => own.map(({ ids }) => ids).join(' '))).toEqual(['0,4 8', '1,5 9', '2,6', '3,7']);
  });

  it('gives each image once an epoch, in order, in as many batches as it says', () =>
    fc.assert(
      fc.asyncProperty(shapes, async ({ length, batchSize, worldSize, groupByAspect }) => {
        const options = { dataset: toyDataset(length), batchSize, worldSize, collate: { groupByAspect } };
        const seen = [];
        for (const rank of range(worldSize)) {
          const loader = toyLoader({ ...options, rank, evaluation: true, epochs: 2 });
          const batches = await readAll(loader);
          const ids = batches.filter(({ epoch }) => epoch === 1).flatMap((batch) => batch.ids);
          expect(batches.length).toBe(2 * loader.batchesPerEpoch);
          expect(ids).toEqual(sorted(ids));
          seen.push(...ids);
        }
        expect(sorted(seen)).toEqual(range(length));
      }),
      seeded,
    ));
});
