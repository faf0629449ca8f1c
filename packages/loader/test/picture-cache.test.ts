import { deepStrictEqual } from 'node:assert';
import { IDENTITY } from '@maskline/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createCacheMemory, SharedPictureCache } from '../dist/memory/picture-cache.js';

const pictureOf = (key: string, width: number) => ({
  width,
  height: 3,
  data: Uint8Array.from({ length: 9 * width }, (_, i) => i + key.length + width),
  toPicture: IDENTITY,
  warnings: [{ code: 'NOTE', message: key }],
});

it('gives every view the first picture that was stored under a key, and never evicts', () => {
  const offers = fc.array(
    fc.tuple(
      fc.string({ unit: fc.constantFrom('a', 'b', '"', 'é', '猫'), maxLength: 2 }),
      fc.integer({ min: 1, max: 99 }),
    ),
    {
      size: 'large',
    },
  );
  const property = fc.property(offers, fc.integer({ min: 1, max: 40_000 }), (list, bytes) => {
    const memory = createCacheMemory(bytes);
    const views = [new SharedPictureCache(memory), new SharedPictureCache(structuredClone(memory))];
    const stored = new Map();
    for (const [turn, [key, width]] of list.entries()) {
      const picture = pictureOf(key, width);
      views[turn % 2].offer(key, picture);
      picture.data.fill(0);
      if (!stored.has(key) && views[0].get(key)) stored.set(key, pictureOf(key, width));
    }
    for (const [key] of list) deepStrictEqual(views[1].get(key), stored.get(key));
    expect([...stored.values()].reduce((sum, { data }) => sum + data.length, 0)).toBeLessThanOrEqual(bytes);
    if (bytes > 2000 && list.length > 0) expect(stored.size).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
