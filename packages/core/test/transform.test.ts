import { applyTransform, createContext, createRandom, createSample, definePipeline, drawPartner } from '@maskline/core';
import { inRandomOrder, oneOf, seeded, transform, withProbability } from '@maskline/core';
import { from, identity, lastValueFrom, pipe, toArray } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { blank } from './samples.js';

const noted = (sample, note) => ({ ...sample, fields: { notes: [...(sample.fields?.notes ?? []), note] } });
const draw = (name: string) => transform(name, (sample, random) => noted(sample, random.between(0, 1)));
const mark = (name: string) => transform(name, (sample) => noted(sample, name));

async function notes(transforms, count = 1) {
  const samples = from(Array(count).fill(blank(1, 1))).pipe(seeded(3), transforms, toArray());
  return (await lastValueFrom(samples)).map(({ fields }) => fields?.notes ?? []);
}

describe('randomness', () => {
  // Stored checkpoints resume to the same batches only while these values hold.
  it('is pinned', async () => {
    const random = createRandom(1, 'a');
    expect([random.between(0, 1), random.integer(0, 1e9), random.shuffle([1, 2, 3, 4, 5])]).toMatchInlineSnapshot(`
      [
        0.932007811861365,
        136619953,
        [
          4,
          1,
          3,
          2,
          5,
        ],
      ]
    `);
    expect(await notes(pipe(draw('a'), draw('a')), 2)).toMatchInlineSnapshot(`
      [
        [
          0.5070235958801451,
          0.40848202645152154,
        ],
        [
          0.5132649795784167,
          0.03150969560591266,
        ],
      ]
    `);
  });

  it('takes each key apart', () => {
    const keys = [[1, 2], [2, 1], [3, 0], [3], ['1', 2], ['ab', 'c'], ['a', 'bc'], [2 ** 32 + 1, 2], []];
    expect(new Set(keys.map((list) => createRandom(...list).between(0, 1))).size).toBe(keys.length);
  });

  it('is uniform and unrelated in the first draws of neighbouring slots', () => {
    const cells = Array(100).fill(0);
    const first = (slot: number) => createRandom(0, 0, slot).integer(0, 9);
    for (let slot = 0; slot < 20_000; slot += 2) cells[10 * first(slot) + first(slot + 1)]++;
    const chiSquared = cells.reduce((sum, seen) => sum + (seen - 100) ** 2 / 100, 0);
    // The 0.1% point for 99 degrees of freedom.
    expect(chiSquared).toBeLessThan(148.2);
  });

  it.each(['seed', 'epoch', 'slot', 'attempt'])('depends on the %s', async (field) => {
    const drawn = async (fields) =>
      (await applyTransform(draw('a'), { ...blank(1, 1), context: createContext({ seed: 0, ...fields }) }))[0].fields;
    expect(await drawn({ [field]: 1 })).not.toEqual(await drawn({}));
  });

  it('does not shift when another transform is added', async () => {
    const [[, after]] = await notes(pipe(draw('new'), draw('old')));
    expect([[after]]).toEqual(await notes(draw('old')));
  });

  it('differs between the samples that one became', async () => {
    const twice = transform('twice', (sample) => [sample, sample]);
    expect(new Set((await notes(pipe(twice, twice, draw('a')))).flat()).size).toBe(4);
  });

  it('survives a transform that builds a new sample', async () => {
    const rebuild = transform('rebuild', ({ source }) => createSample({ picture: source.picture }));
    expect(await notes(pipe(rebuild, draw('a')), 2)).toEqual(await notes(draw('a'), 2));
  });

  it('is refused without a seed', async () => {
    const unseeded = { ...blank(1, 1), context: createContext() };
    await expect(applyTransform(draw('a'), unseeded)).rejects.toThrow(/a: .*seeded\(n\)/);
    expect(await applyTransform(mark('a'), unseeded)).toHaveLength(1);
  });

  it('gives partners their own, and says where they come from', async () => {
    const partners = [blank(2, 2)];
    const context = createContext({ seed: 1, partners: { length: 1, get: (index) => partners[index] } });
    const random = createRandom(1);
    const drawn = [await drawPartner({ context }, random), await drawPartner({ context }, random)];
    const [[a], [b]] = await Promise.all(drawn.map((partner) => applyTransform(draw('a'), partner)));
    expect(a.width).toBe(2);
    expect(a.fields).not.toEqual(b.fields);
    await expect(drawPartner(blank(1, 1), random)).rejects.toMatchObject({ code: 'NO_PARTNERS' });
  });
});

describe('transform', () => {
  it('keeps order when it is async', async () => {
    const slow = transform('slow', async (sample) => {
      await new Promise((resolve) => setTimeout(resolve, 9 - 3 * sample.context.slot));
      return noted(sample, sample.context.slot);
    });
    expect(await notes(slow, 3)).toEqual([[0], [1], [2]]);
  });

  const cause = new RangeError('no');
  const thrower = () => {
    throw cause;
  };

  it.each([thrower, async () => thrower()])('names the stage and the sample in errors', async (apply) => {
    const expected = { message: 'mine: no (a.jpg, image 7)', stage: 'mine', kind: 'run', cause };
    await expect(notes(transform('mine', apply))).rejects.toMatchObject(expected);
  });

  it('says so when a function returns no sample', async () => {
    await expect(notes(transform('mine', () => undefined))).rejects.toMatchObject({ code: 'NOT_A_SAMPLE' });
  });
});

describe('combinators', () => {
  const share = (all, note) => all.filter((list) => list.join('') === note).length / all.length;

  it('apply with a probability', async () => {
    expect(share(await notes(withProbability(0.2, mark('a')), 2000), 'a')).toBeCloseTo(0.2, 1);
  });

  it('pick one by weight', async () => {
    const all = await notes(oneOf([mark('a'), mark('b'), mark('c')], { weights: [1, 3, 0] }), 2000);
    expect([share(all, 'a'), share(all, 'b'), share(all, 'c')]).toEqual([
      expect.closeTo(0.25, 1),
      expect.closeTo(0.75, 1),
      0,
    ]);
  });

  it('reach every order', async () => {
    const all = await notes(inRandomOrder([mark('a'), mark('b'), mark('c')]), 100);
    expect([...new Set(all.map((list) => list.join('')))].sort()).toEqual(['abc', 'acb', 'bac', 'bca', 'cab', 'cba']);
  });

  it('check their options when they are made', () => {
    expect(() => withProbability(2, identity)).toThrow('probability must be a number from 0 to 1, but is 2');
    expect(() => oneOf([])).toThrow('one or more transforms');
    expect(() => oneOf([identity], { weights: [1, 1] })).toThrow('weights must be');
    expect(() => oneOf([identity], { weight: [1] })).toThrow('unknown option weight');
  });
});

describe('definePipeline', () => {
  it('refuses an option that the pipeline does not read', () => {
    const pipeline = definePipeline(({ size = 1 }) => ({ transforms: identity, collate: { size, assemble() {} } }));
    expect(pipeline({ size: 2 }).collate).toMatchObject({ size: 2 });
    expect(() => pipeline({ szie: 2 })).toThrow('unknown option szie; it takes size; did you mean size?');
  });
});
