import { createSample, type Dataset } from '@maskline/core';
import { concatDatasets, randomSplit, subset } from '@maskline/datasets';
import { describe, expect, it } from 'vitest';
import { cocoText, codesOf, errorOf, idsOf, labelsOf, namesOf, openText, samplesOf } from './support.js';

const picture = { kind: 'raw', width: 2, height: 2, data: new Uint8Array(12) } as const;
const range = (length: number, from = 0) => Array.from({ length }, (_, i) => from + i);

/** A user's own dataset, whose image ids count up from `from`. */
const own = (length: number, from = 0) => ({
  length,
  categories: [{ id: 1, name: 'cat' }],
  fingerprint: `own ${length} ${from}`,
  findings: [],
  get: (i: number) => createSample({ picture, imageId: from + i, instances: [{ label: 0, box: [0, 0, 1, 1] }] }),
  summary: (i: number) => ({ imageId: from + i, file: 'own', width: 2, height: 2, labels: [0] }),
});

const named = (...pairs: [number, string][]) => pairs.map(([id, name]) => ({ id, name }));
const pets = () => openText(cocoText([{}, { category_id: 2 }], [{}], named([1, 'cat'], [2, 'dog'])));
const farm = () =>
  openText(cocoText([{}, { category_id: 7 }, { bbox: [1, 1, 0, 0] }], [{}], named([1, 'cow'], [7, 'cat'])));

describe('subset and randomSplit', () => {
  it('give the images asked for, nested, and keep no hold on the list', () => {
    const indices = [4, 1, 4, 0];
    const view = subset(own(5, 10), indices);
    indices.fill(2);
    expect(idsOf(view)).toEqual([14, 11, 14, 10]);
    expect(subset(view, new Int32Array([3])).get(0).source.imageId).toBe(10);
  });

  it.each([
    [100, [0.29, 0.71], [29, 71]],
    [10, [0.1, 0.2, 0.7], [1, 2, 7]],
    [10, [1 / 3, 1 / 3, 1 / 3], [4, 3, 3]],
    [15, [0.9, 0.1], [14, 1]],
    [7, [0.9, 0.1], [6, 1]],
    [7, [2, 5], [2, 5]],
  ])('deal %d images by %j, each once', (length, shares, sizes) => {
    const parts = randomSplit(own(length), shares, { seed: 3 });
    expect(parts.map((part) => part.length)).toEqual(sizes);
    expect(parts.flatMap(idsOf).sort((a, b) => Number(a) - Number(b))).toEqual(range(length));
  });

  it('refuse to split what shows an image twice', () => {
    const [a, b] = [own(6), own(2, 6)];
    const repeating = [
      subset(a, [0, 1, 0]),
      concatDatasets([a, b], { weights: [1, 1] }),
      concatDatasets([a, subset(a, [5])]),
    ];
    for (const view of repeating) expect(() => randomSplit(view, [0.5, 0.5])).toThrow('more than once');
    expect(randomSplit(concatDatasets([a, b]), [0.5, 0.5])).toHaveLength(2);
  });
});

describe('concatDatasets', () => {
  it('joins categories by name, and says which ids changed or clash', async () => {
    const both = concatDatasets([await pets(), await farm()]);
    expect(both.categories).toEqual(named([1, 'cat'], [2, 'dog'], [8, 'cow']));
    expect(samplesOf(both).map(labelsOf)).toEqual([
      [0, 1],
      [2, 0],
    ]);
    expect(both.get(1).instances.map(({ categoryId }) => categoryId)).toEqual([8, 1]);
    expect(both.summary(1).labels).toEqual([2, 0]);
    expect(codesOf(both)).toEqual([
      'warning BOX_DROPPED 1',
      'warning CATEGORY_ID_CHANGED 2',
      'warning SHARED_IMAGE_ID 1',
    ]);
  });

  it('finds nothing new in views of one dataset, and keeps names apart that differ in case', async () => {
    const data = await farm();
    expect(concatDatasets([data, subset(data, [0])]).findings).toEqual(data.findings);
    const cased = concatDatasets([own(1), { ...own(1, 1), categories: named([2, 'Cat']) }]);
    expect([namesOf(cased), codesOf(cased)]).toEqual([['cat', 'Cat'], ['warning SIMILAR_CATEGORY_NAMES 1']]);
  });

  it('gives each part its share, and reaches every image', () => {
    const ids = idsOf(concatDatasets([own(900), own(40, 900)], { weights: [3, 1] }));
    expect([ids.length, ids.slice(0, 900)]).toEqual([1200, range(900)]);
    expect(new Set(range(40, 900).map((id) => ids.filter((each) => each === id).length))).toEqual(new Set([7, 8]));
    expect(idsOf(concatDatasets([own(1), own(2, 1)], { weights: [0.75, 0.25] }))).toEqual([0, 0, 0, 0, 0, 0, 1, 2]);
  });

  it('pads keypoints, and refuses two meanings for them', async () => {
    const posed = (name: string, keypoints: string[]) =>
      openText(cocoText([{ keypoints: keypoints.flatMap(() => [2, 2, 2]) }], [{}], [{ id: 1, name, keypoints }]));
    const [cat, dog] = [await posed('cat', ['left', 'right']), await posed('dog', ['a', 'b', 'c'])];
    const all = concatDatasets([cat, dog, own(1, 5)]);
    expect(samplesOf(all).map(({ keypointCount }) => keypointCount)).toEqual([3, 3, 3]);
    expect(all.get(0).instances[0]).toMatchObject({
      keypoints: [2.5, 2.5, 2, 2.5, 2.5, 2, 0, 0, 0],
      keypointMirror: [1, 0, 2],
    });
    expect(codesOf(all)).toContain('warning KEYPOINTS_PADDED 1');
    const swapped = await posed('cat', ['right', 'left']);
    expect((await errorOf(() => concatDatasets([cat, swapped]))).code).toBe('KEYPOINTS_DISAGREE');
  });

  it('takes a dataset that waits, and has only what it must', async () => {
    const bare: Dataset = {
      length: 1,
      categories: named([5, 'bee']),
      fingerprint: 'b',
      get: async (i) => own(1).get(i),
    };
    const view = subset(concatDatasets([await pets(), bare]), [1]);
    expect((await view.get(0)).instances).toMatchObject([{ label: 2, categoryId: 5 }]);
    expect([view.summary, view.shared]).toEqual([undefined, undefined]);
  });
});

describe('every view', () => {
  it('has the parts and the fingerprint that stored checkpoints rely on', () => {
    const [, val] = randomSplit(own(10), [0.7, 0.3], { seed: 0 });
    const views = [
      val,
      subset(own(10), [2, 1]),
      concatDatasets([own(3), own(2)]),
      concatDatasets([own(3), own(2)], { weights: [3, 1] }),
    ];
    expect([idsOf(val), idsOf(randomSplit(own(10), [0.7, 0.3], { seed: 1 })[1])]).toEqual([
      [0, 3, 6],
      [5, 6, 9],
    ]);
    expect(views.map(({ fingerprint }) => fingerprint)).toEqual([
      '75ef7528967659970cdf16363dcb23cd',
      'd68596993f6a9439f4a8110eff0f5388',
      'e51331661555ee14ab0e5251c37d0d2a',
      'd5d7bb29b165565ee8a42a62eaa245d3',
    ]);
  });

  it.each<[() => unknown, string]>([
    [() => subset(own(3), [0, 3]), 'indices[1] must be an integer from 0 to 2, but is 3'],
    [() => subset(own(3), []), 'at least one index'],
    [() => subset(own(3), [1]).get(1), 'from 0 to 0'],
    [() => subset(Promise.resolve(own(3)) as never, [0]), 'await it first'],
    [() => randomSplit(own(10), [0.8, 0.1]), 'add up to 1'],
    [() => randomSplit(own(10), [1.5, -0.5]), 'positive fractions'],
    [() => randomSplit(own(3), [0.9, 0.1]), '3 images give 3, 0'],
    [() => randomSplit(own(3), [1], 7 as never), 'options must be an object'],
    [() => concatDatasets([]), 'at least one'],
    [() => concatDatasets([own(1), 'a.json' as never]), 'part 1 must be a dataset'],
    [() => concatDatasets([own(1), own(1)], { weights: [1] }), 'each of the 2 parts'],
    [() => concatDatasets([own(1), own(1)], { weights: [1, 0] }), 'a positive number'],
    [() => concatDatasets([own(1), own(1)], { weights: [1, 1e-12] }), 'at most 67108864 samples'],
  ])('refuses bad arguments: %#', async (work, text) => {
    expect(await errorOf(work)).toMatchObject({ kind: 'usage', message: expect.stringContaining(text) });
  });
});
