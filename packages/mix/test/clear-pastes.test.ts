import { copyPaste, cutmix } from '@maskline/mix';
import { render } from '@maskline/pixels';
import { expect, it } from 'vitest';
import { greySample, levelsOf, resultOf } from '../../../test/support/small-samples.js';

const bar = (id, left, right) => ({ id, label: 0, shape: [[left, 0, right, 0, right, 1, left, 1]] });

it.each([
  [1, '1234554821', ['a', 'b', 'c', 'a', 'b']],
  [0.5, '1234567821', ['a', 'b', 'c', 'a']],
  [0.25, '1234567890', ['a', 'b', 'c']],
])('pastes a share of %d of the mirrored objects that cover little', async (share, levels, ids) => {
  // The mirror image of c would cover c.
  const instances = [bar('a', 0, 2), bar('b', 3, 5), { ...bar('c', 4, 6), shape: [[4, 1, 6, 1, 6, 2, 4, 2]] }];
  const sample = greySample(10, 2, (x) => (x + 1) % 10, { instances });
  const result = await resultOf(sample, copyPaste({ source: 'mirror', share, maxOverlap: 0.3 }), 1);
  expect(
    levelsOf(await render(result))
      .join('')
      .slice(0, 10),
  ).toBe(levels);
  expect(result.instances.map(({ id }) => id)).toEqual(ids);
});

it('cutmix shows the partner exactly within the box that it adds, clear of the others', async () => {
  const sample = greySample(12, 12, () => 1, { instances: [{ label: 0, box: [0, 0, 5, 5] }] });
  const partner = greySample(12, 12, () => 2, { instances: [{ label: 1, box: [0, 0, 12, 12] }] });
  let mixed = 0;
  for (let seed = 0; seed < 12; seed++) {
    const result = await resultOf(sample, cutmix(), seed, { partners: { length: 1, get: () => partner } });
    const [left, top, right, bottom] = result.instances[1]?.box ?? [9, 9, 9, 9];
    const isInside = (x, y) => x >= left && x < right && y >= top && y < bottom;
    const expected = Array.from({ length: 144 }, (_, at) => (isInside(at % 12, Math.floor(at / 12)) ? 2 : 1));
    expect([...levelsOf(await render(result))]).toEqual(expected);
    expect(Math.max(left, top)).toBeGreaterThanOrEqual(5);
    mixed += result.instances.length - 1;
  }
  expect(mixed).toBeGreaterThan(3);
});
