import { createRandom } from '@maskline/core/engine';
import { drawFrom, expectPositiveRange, optionsOf, roundHalfEven } from '@maskline/core/plugin';
import { expect, it } from 'vitest';

it('rounds as Python does', () => {
  expect([0.5, 1.5, 2.5, 2.51, 3.49, -1.5, -2.5, -2.6].map(roundHalfEven)).toEqual([0, 2, 2, 3, 3, -2, -2, -3]);
});

it('spends no draw on a range of one value', () => {
  const random = createRandom(1);
  expect(drawFrom([3, 3], random)).toBe(3);
  expect(drawFrom([3, 5], random)).toBe(createRandom(1).between(3, 5));
});

it.each([0.5, null, [0.5], 'a'])('refuses %j as options', (options) => {
  expect(() => optionsOf('flip', options as never)).toThrow(/flip: options must be an object with named fields/);
});

it('refuses a range that starts at 0 or passes its limit', () => {
  expect(() => expectPositiveRange('erase', 'area', [0, 1])).toThrow(/area must be .* above 0/);
  expect(() => expectPositiveRange('erase', 'area', [0.5, 2], 1)).toThrow(/from 0 to 1/);
  expect(() => expectPositiveRange('erase', 'ratio', [0.5, 2])).not.toThrow();
});
