import { applyTransform, place, transform, translation, withProbability } from '@maskline/core';
import { mergeMap, pipe } from 'rxjs';
import { expect, it } from 'vitest';
import { blank } from './samples.js';

const draw = transform('draw', (sample, random) => ({ ...sample, fields: { drawn: random.between(0, 1) } }));
const pass = transform('pass', (sample) => sample);
const thrice = mergeMap((sample) => [sample, sample, sample]);
const sample = blank(2, 2);
const drawsOf = async (...steps) => (await applyTransform(pipe(...steps), sample)).map(({ fields }) => fields.drawn);

it.each([
  ['the same object', 3, [thrice, draw]],
  ['edited copies', 2, [mergeMap((own) => [{ ...own }, place(own, translation(1, 0), own)]), draw]],
  ['copies in a combinator', 3, [thrice, withProbability(1, draw)]],
  ['copies of copies', 9, [thrice, pass, thrice, draw]],
  ['copies of views', 6, [transform('twice', (own) => [own, own]), thrice, draw]],
])('gives %s draws of their own, the same at each subscription', async (_, count, steps) => {
  const draws = await drawsOf(...steps);
  expect(new Set(draws).size).toBe(count);
  expect(await drawsOf(...steps)).toEqual(draws);
});

it('leaves the draws of the first copy, and of samples that differ already', async () => {
  const inSlot = (slot) => ({ ...sample, context: { ...sample.context, slot } });
  const [[first], [alone]] = [await drawsOf(thrice, draw), await drawsOf(draw)];
  expect(first).toBe(alone);
  const [[, second], [apart]] = await Promise.all(
    [[0, 1], [1]].map((slots) =>
      drawsOf(
        mergeMap(() => slots.map(inSlot)),
        draw,
      ),
    ),
  );
  expect(second).toBe(apart);
});
