import { retrySystemFaults } from '@maskline/core/engine';
import { closest } from '@maskline/core/plugin';
import { afterEach, expect, it, vi } from 'vitest';

afterEach(() => vi.useRealTimers());

async function failing(code: string, times: number) {
  vi.useFakeTimers();
  let calls = 0;
  const work = () => (calls++ < times ? Promise.reject(Object.assign(new Error(code), { code })) : 'read');
  const result = retrySystemFaults(work, 'a.jpg').catch((error) => error);
  await vi.runAllTimersAsync();
  return { result: await result, calls };
}

it.each(['EMFILE', 'ENFILE', 'ENOMEM', 'EIO', 'ESTALE'])('retries %s, and then blames the run', async (code) => {
  expect(await failing(code, 3)).toEqual({ result: 'read', calls: 4 });
  const result = { code: 'SYSTEM_FAULT', kind: 'run', file: 'a.jpg', cause: { code } };
  expect(await failing(code, Infinity)).toMatchObject({ result, calls: 6 });
});

it.each(['ENOENT', 'EACCES', 'EISDIR'])('passes %s through at once', async (code) => {
  expect(await failing(code, 1)).toMatchObject({ result: { code }, calls: 1 });
});

it.each([
  ['Person', 'person'],
  ['traffic_light', 'traffic light'],
  ['bicylce', 'bicycle'],
  ['cart', 'cart'],
  ['giraffe', undefined],
  ['', undefined],
])('takes %j for %j', (word, meant) => {
  expect(closest(word, ['car', 'cart', 'person', 'bicycle', 'traffic light'])).toBe(meant);
});
