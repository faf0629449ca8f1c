import { mirrorX, place } from '@maskline/core';
import { describe, expect, it } from 'vitest';
import { areasOf, boxesOf, cocoText, codesOf, errorOf, labelsOf, openText, SQUARE } from './support.js';

const CATEGORIES = [
  { id: 10, name: 'bus' },
  { id: 3, name: 'car' },
  { id: 0, name: 'car' },
  { id: 7, name: 'dog' },
];
const STREET = cocoText([{ category_id: 10 }, { category_id: 3 }, { category_id: 7 }], [{}], CATEGORIES);

describe('categories', () => {
  it('are sorted by id, and a repeated name is a warning', async () => {
    const dataset = await openText(STREET);
    expect(dataset.categories.map(({ id }) => id)).toEqual([0, 3, 7, 10]);
    expect(labelsOf(dataset.get(0))).toEqual([3, 1, 2]);
    expect(dataset.findings).toMatchObject([
      { code: 'REPEATED_CATEGORY_NAME', message: expect.stringContaining('0 (unused) and 3') },
    ]);
  });

  it('can be selected, with no warning of what was asked for', async () => {
    const dataset = await openText(STREET, { selectCategories: ['bus', 3] });
    expect(dataset.categories).toEqual([CATEGORIES[1], CATEGORIES[0]]);
    expect(labelsOf(dataset.get(0))).toEqual([1, 0]);
    expect(codesOf(dataset)).toEqual([]);
  });

  it('can be merged', async () => {
    const dataset = await openText(STREET, { mergeCategories: { vehicle: ['car', 'bus'] } });
    expect(dataset.categories).toEqual([{ id: 0, name: 'vehicle' }, CATEGORIES[3]]);
    expect(dataset.get(0).instances.map(({ label, categoryId }) => [label, categoryId])).toEqual([
      [0, 0],
      [0, 0],
      [1, 7],
    ]);
  });

  it("can be pinned, and keep the file's ids", async () => {
    const dataset = await openText(STREET, { pinCategories: ['dog', 'cow', 'car', 'bus'] });
    expect(dataset.categories.map(({ id, name }) => `${id} ${name}`)).toEqual(['7 dog', '11 cow', '3 car', '10 bus']);
    expect(labelsOf(dataset.get(0))).toEqual([3, 2, 0]);
  });

  it("can be pinned to another split's", async () => {
    const train = await openText(STREET);
    const text = cocoText(
      [{}, { category_id: 2 }],
      [{}],
      [
        { id: 1, name: 'dog' },
        { id: 2, name: 'car' },
      ],
    );
    expect(labelsOf((await openText(text, { pinCategories: train.categories })).get(0))).toEqual([2, 1]);
    expect(labelsOf((await openText(STREET, { pinCategories: train.categories })).get(0))).toEqual([3, 1, 2]);
  });

  it('may not share an id', async () => {
    const text = cocoText(
      [{}],
      [{}],
      [
        { id: 1, name: 'a' },
        { id: 1, name: 'b' },
      ],
    );
    expect(await errorOf(() => openText(text, { onError: 'skip' }))).toMatchObject({ code: 'BAD_CATEGORY' });
  });
});

describe('options', () => {
  it('clear crowd flags, as the warning says', async () => {
    const text = cocoText([{ segmentation: [SQUARE], iscrowd: 1 }]);
    const [finding] = (await openText(text)).findings;
    expect([finding.code, finding.message]).toEqual(['ONLY_CROWDS', expect.stringMatching(/training.*clearCrowds/)]);
    const cleared = await openText(text, { clearCrowds: true });
    expect([cleared.get(0).instances[0].crowd, cleared.findings]).toEqual([false, []]);
  });

  it('leave out masks, but not the boxes that come from them', async () => {
    const text = cocoText([
      { bbox: null, segmentation: [SQUARE] },
      { bbox: [0, 0, 2, 2], segmentation: [[1]] },
    ]);
    const sample = (await openText(text, { ignoreMasks: true })).get(0);
    expect([areasOf(sample), boxesOf(sample)]).toEqual([
      [undefined, undefined],
      [
        [1, 1, 4, 4],
        [0, 0, 2, 2],
      ],
    ]);
  });

  it('carry named keys', async () => {
    const text = cocoText([{ attributes: { é: [1.5] }, track: '=9007199254740993', other: 1 }], [{ camera: 'left' }]);
    const sample = (await openText(text, { fields: ['attributes', 'track', 'none'], imageFields: ['camera'] })).get(0);
    expect(sample.instances[0].fields).toEqual({ attributes: { é: [1.5] }, track: 9007199254740993n });
    expect(sample.fields).toEqual({ camera: 'left' });
  });

  it.each([
    [{ image: 'x' }, /unknown option image/],
    [{ images: 'no-such-folder' }, /folder that exists/],
    [{ exif: 'yes' }, /auto, apply, ignore/],
    [{ clearCrowds: 'yes' }, /true or false/],
    [{ split: 'val' }, /one split/],
    [{ selectCategories: ['cow'] }, /car, car, dog, bus/],
    [{ selectCategories: ['Bus'] }, /did you mean "bus"/],
    [{ mergeCategories: { pet: ['dogs'] } }, /did you mean "dog"/],
    [{ pinCategories: ['car', 'bus', 'Dog'] }, /for "Dog", did you mean "dog"/],
    [{ boxFormat: 'yxyx' }, /xywh, xyxy, cxcywh/],
    [{ mergeCategories: { a: ['dog'], b: [7] } }, /dog is in two/],
    [{ pinCategories: ['car', 'bus'] }, /lacks dog/],
    [{ keypointPairs: [[0, 1]] }, /keypointPairs/],
  ])('refuse %j', async (options, message) => {
    const error = await errorOf(() => openText(STREET, options as never));
    expect(error).toMatchObject({ kind: 'usage', message: expect.stringMatching(message) });
  });
});

describe('keypoints', () => {
  const withNames = (keypoints: string[], annotations = [{ keypoints: [1, 1, 2, 2, 2, 1, 5, 5, 0] }]) =>
    cocoText(annotations, [{}, {}], [{ id: 1, name: 'face', keypoints, skeleton: [[1, 3]] }]);

  it('move to pixel centres, and swap sides in a mirror', async () => {
    const dataset = await openText(withNames(['nose', 'left_eye', 'right_eye']));
    const sample = dataset.get(0);
    expect(sample.instances[0].keypoints).toEqual([1.5, 1.5, 2, 2.5, 2.5, 1, 0, 0, 0]);
    expect(place(sample, mirrorX(8), sample).instances[0].keypoints).toEqual([6.5, 1.5, 2, 0, 0, 0, 5.5, 2.5, 1]);
    expect([dataset.get(1).keypointCount, dataset.categories[0].skeleton]).toEqual([3, [[0, 2]]]);
  });

  it.each([
    [
      ['LEye', 'nose', 'REye'],
      [2, 1, 0],
    ],
    [
      ['ear.L', 'ear.R', 'lip'],
      [1, 0, 2],
    ],
    [
      ['Top Left', 'topRight', 'leftover'],
      [1, 0, 2],
    ],
    [['a', 'b', 'c'], undefined],
    [['left_eye', 'right_eye', 'left_ear'], undefined],
  ])('pair %j', async (names, mirror) => {
    expect((await openText(withNames(names))).get(0).instances[0].keypointMirror).toEqual(mirror);
  });

  it('take pairs from an option', async () => {
    const mirror = async (keypointPairs: [string | number, string | number][]) =>
      (await openText(withNames(['a', 'b', 'c']), { keypointPairs })).get(0).instances[0].keypointMirror;
    expect([await mirror([['a', 2]]), await mirror([])]).toEqual([
      [2, 1, 0],
      [0, 1, 2],
    ]);
  });

  it('may all be unlabelled, even where the pairs are unknown', async () => {
    const sample = (await openText(withNames(['a', 'b', 'c'], [{ keypoints: Array(9).fill(0) }]))).get(0);
    expect(place(sample, mirrorX(8), sample).instances[0]).toMatchObject({
      box: [4, 1, 7, 4],
      keypoints: Array(9).fill(0),
    });
  });

  it('are padded to the most that any category has, and must match their own', async () => {
    const categories = [
      { id: 1, name: 'dot', keypoints: ['a'] },
      { id: 2, name: 'line', keypoints: ['l', 'r'] },
    ];
    const annotations = [{ keypoints: [1, 1, 2] }, { image_id: 2, category_id: 2, keypoints: [1, 1, 2] }];
    const dataset = await openText(cocoText(annotations, [{}, {}], categories));
    expect(dataset.get(0).instances[0].keypoints).toEqual([1.5, 1.5, 2, 0, 0, 0]);
    expect(await errorOf(() => dataset.get(1))).toMatchObject({ code: 'BAD_KEYPOINTS', expected: 2, actual: 1 });
  });
});
