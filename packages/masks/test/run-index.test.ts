import { indexRuns } from '@maskline/masks';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { drawn, picturesOf, SEEDED, sizes, slowRuns, thrownBy } from './reference.js';

it('finds points and cuts masks as the same work on pixels does', () => {
  const pairs = sizes.chain((size) => fc.tuple(picturesOf(size), picturesOf(size)));
  fc.assert(
    fc.property(pairs, ([mask, cover]) => {
      const index = indexRuns(slowRuns(cover));
      expect(slowRuns({ ...cover, at: (x, y) => index.holds(x + 0.75, y) })).toEqual(slowRuns(cover));
      const left = slowRuns({ ...mask, at: (x, y) => mask.at(x, y) && !cover.at(x, y) });
      expect(index.cutFrom(slowRuns(mask))).toEqual(left);
    }),
    SEEDED,
  );
});

it('holds a point on a far edge, and none before a near one', () => {
  const { holds } = indexRuns(drawn('##', '##'));
  expect([holds(2, 2), holds(1, -0.5), holds(-0.5, 1)]).toEqual([true, false, false]);
});

it('refuses a mask of another size', () => {
  expect(thrownBy(() => indexRuns(drawn('##')).cutFrom(drawn('#', '#'))).code).toBe('SIZE_MISMATCH');
});
