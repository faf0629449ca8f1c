import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createSample, type Dataset, fillMask, type InstanceInput, mirrorX, place } from '@maskline/core';
import { concatDatasets, openDataset, randomSplit, subset } from '@maskline/datasets';
import { openForWriting, splitsToKeep, writeDataset, type WriteOptions } from '@maskline/datasets/writers';
import { fromBitmap, rectangleCorners, runsArea, smallestRectangle } from '@maskline/masks';
import { dealTogether } from '../dist/writers/deal.js';
import { boxesOf, cocoText, errorOf, type Files, folderOf, labelsOf, namesOf, PNG, samplesOf } from './support.js';

const SIZE = { width: 30, height: 20 };
const BOX = { label: 0, box: [2, 3, 12, 10] } as const;
const TRIANGLE = { label: 0, shape: [[2, 2, 12.3, 2.1, 6.5, 14.7]] };

/** One image for each list of instances. Images with the same shade have the same bytes. */
function datasetOf(images: InstanceInput[][], shades = [...images.keys()], more: Partial<Dataset> = {}): Dataset {
  const get = (index: number) => {
    const data = new Uint8Array(SIZE.width * SIZE.height * 3).fill(shades[index]);
    const picture = { kind: 'raw', ...SIZE, data } as const;
    return createSample({ picture, imageId: index, file: `${index}.png`, instances: images[index] });
  };
  const categories = ['no', 'a: "é"'].map((name, id) => ({ id, name }));
  return { length: images.length, categories, fingerprint: 'test', get, ...more };
}

async function write(source: Parameters<typeof writeDataset>[0], options: Partial<WriteOptions> = {}) {
  const { out = folderOf({}) } = options;
  const report = await writeDataset(source, { ...options, out });
  const warned = Object.fromEntries(Object.entries(report.warnings).map(([code, { count }]) => [code, count]));
  delete warned.NO_TRAIN_AND_VAL;
  const text = (name: string) => readFileSync(join(out, name), 'utf8');
  const stemsIn = (split: string) => readdirSync(join(out, 'images', split)).map((name) => parseInt(name));
  return { ...report, out, warned, text, stemsIn, coco: () => JSON.parse(text('instances.json')) };
}

async function throughYolo(instances: InstanceInput[], options: Partial<WriteOptions> = {}) {
  const source = datasetOf([instances]);
  const written = await write(source, { to: 'yolo', ...options });
  const reread = await openDataset(written.out);
  expect([reread.findings, namesOf(reread)]).toEqual([[], ['no', 'a: "é"']]);
  return { ...written, before: await source.get(0), after: reread.get(0) };
}

const near = (values: readonly number[]) => values.map((value) => expect.closeTo(value, 2));
const masksOf = ({ instances }: { instances: readonly { mask? }[] }) =>
  instances.map(({ mask }) => fillMask(mask, SIZE));
const openFiles = (files: Files, options = {}) => openForWriting(join(folderOf(files), 'instances.json'), options);

describe('YOLO', () => {
  it('holds boxes, and counts crowds and repeats', async () => {
    const written = await throughYolo([BOX, { ...BOX, label: 1 }, { ...BOX, crowd: true }, BOX]);
    expect(written).toMatchObject({ task: 'detect', annotations: 2, droppedInstances: { crowd: 1, repeated: 1 } });
    expect(written.text('labels/train/0.txt')).toMatch(/^0 0.233333 0.325 0.333333 0.35\n1 /);
    expect([labelsOf(written.after), boxesOf(written.after)]).toEqual([
      [0, 1],
      [near(BOX.box), near(BOX.box)],
    ]);
    expect(written.warnings.NO_TRAIN_AND_VAL.count).toBe(1);
  });

  it('gives back every pixel of any mask, be it runs or parts that overlap or leave the image', async () => {
    const vertex = fc.tuple(fc.integer({ min: -20, max: 320 }), fc.integer({ min: -20, max: 220 }));
    const part = fc.array(vertex, { minLength: 3, maxLength: 7 }).map((points) => points.flat().map((n) => n / 10));
    const bitmap = fc.array(fc.nat(1), { minLength: 600, maxLength: 600 });
    const shapes = fc.oneof(
      fc.array(part, { minLength: 1, maxLength: 3 }),
      bitmap.map((values) => fromBitmap(Uint8Array.from(values), SIZE)),
    );
    const instances = fc.sample(fc.noBias(shapes), { seed: 15, numRuns: 120 }).map((shape) => ({ label: 0, shape }));
    const { before, after, task } = await throughYolo(instances);
    expect([task, masksOf(after)]).toEqual(['segment', masksOf(before).filter(runsArea)]);
  });

  it("keeps the annotator's vertices, also of several parts", async () => {
    const second = [20.1, 3.3, 28, 4.9, 25, 9];
    const { after } = await throughYolo([TRIANGLE, { label: 0, shape: [...TRIANGLE.shape, second] }]);
    const [one, two] = after.instances.map(({ mask }) => mask!.shape[0]);
    expect([one, two.length]).toEqual([near(TRIANGLE.shape[0]), 2 * (3 + 3 + 2)]);
  });

  it('tells what each task leaves out', async () => {
    const posed = { ...TRIANGLE, box: [0, 0, 20, 20] as const, keypoints: [4, 4, 2], fields: { track: 1 } };
    const instances = [posed, BOX, { ...TRIANGLE, label: 1 }];
    const warned = async (task?: WriteOptions['task']) => (await throughYolo(instances, { task })).warned;
    const common = { KEYS_NOT_WRITTEN: 1, KEYPOINTS_NOT_WRITTEN: 1 };
    expect(await warned()).toEqual({ ...common, BOX_AS_POLYGON: 1, BOX_NOT_WRITTEN: 1 });
    expect(await warned('detect')).toEqual({ ...common, MASKS_NOT_WRITTEN: 2 });
    expect(await warned('pose')).toEqual({ KEYS_NOT_WRITTEN: 1, MASKS_NOT_WRITTEN: 2, PAIRS_NOT_WRITTEN: 1 });
  });

  it('holds poses with their pairs, and no point outside the image', async () => {
    const keypointMirror = [1, 0, 2];
    const { after, lostKeypoints } = await throughYolo([
      { ...BOX, keypointMirror, keypoints: [4.5, 5.5, 2, 30.5, 6, 1, 40, 6, 2] },
    ]);
    const keypoints = near([4.5, 5.5, 2, 30, 6, 1, 0, 0, 0]);
    expect([after.instances[0], lostKeypoints]).toMatchObject([{ keypoints, keypointMirror }, 1]);
  });

  it('holds oriented boxes with their angles, also past the edge, and fits them to polygons', async () => {
    const [inside, overEdge] = [rectangleCorners([15, 10, 10, 4, 0.5]), rectangleCorners([2, 10, 10, 4, -0.3])];
    const centreOutside = rectangleCorners([-1, 10, 10, 4, 0.3]);
    const written = await throughYolo([inside, overEdge, centreOutside].map((corners) => ({ label: 0, corners })));
    const linesOf = ({ text }: typeof written) =>
      text('labels/train/0.txt')
        .trim()
        .split('\n')
        .map((line) =>
          line
            .split(' ')
            .slice(1)
            .map((n, i) => +n * (i % 2 ? 20 : 30)),
        );
    expect([written.task, written.warned]).toEqual(['obb', { CORNERS_MOVED: 1 }]);
    expect(linesOf(written)).toEqual([inside, overEdge, centreOutside.map((n) => Math.max(n, 0))].map(near));
    const [fitted] = linesOf(await throughYolo([{ label: 0, shape: [inside] }], { task: 'obb' }));
    expect(smallestRectangle([fitted])).toEqual(near([15, 10, 10, 4, 0.5]));
  });

  it('gives each image a label file of its own, under a name that readers take', async () => {
    const names = ['a.png', 'A.jfif', 'a.png.png', 'classes.png', '.b.png'];
    const text = cocoText(
      names.map((_, i) => ({ image_id: i + 1, bbox: [i, 0, 1, 1] })),
      names.map((file_name) => ({ file_name })),
    );
    const source = await openFiles({ 'instances.json': text, ...Object.fromEntries(names.map((name) => [name, PNG])) });
    const { out, warned } = await write(source, { to: 'yolo' });
    const lefts = samplesOf(await openDataset(out)).map((each) => [basename(each.source.file), boxesOf(each)[0][0]]);
    const expected = { 'a.png': 0, 'A-2.png': 1, 'a.png-2.png': 2, 'classes-2.png': 3, '_b.png': 4 };
    expect([Object.fromEntries(lefts), warned]).toEqual([expected, { IMAGE_TOO_SMALL: 5 }]);
  });
});

it('writes stuff where there are masks, and void nowhere', async () => {
  const instances = [TRIANGLE, { ...TRIANGLE, label: 1, stuff: true }, { ...TRIANGLE, stuff: true, crowd: true }];
  const categories = [
    { id: 0, name: 'cat' },
    { id: 1, name: 'sky', stuff: true },
  ];
  const source = datasetOf([instances], [0], { categories });
  const [coco, polygons, boxes] = [
    await write(source),
    await write(source, { to: 'yolo' }),
    await write(source, { to: 'yolo', task: 'detect' }),
  ];
  expect(coco.coco()).toMatchObject({
    categories: [{ isthing: 1 }, { isthing: 0 }],
    annotations: [{ iscrowd: 0 }, { iscrowd: 0 }],
  });
  expect([polygons.annotations, polygons.warned]).toEqual([2, { VOID_NOT_WRITTEN: 1, STUFF_AS_OBJECT: 1 }]);
  expect(coco.warned).toEqual(polygons.warned);
  expect([boxes.annotations, boxes.droppedInstances]).toEqual([1, { stuff: 1 }]);
});

describe('COCO', () => {
  const annotations = [
    { id: 0, category_id: 2, track: 'dog' },
    { id: 0, track: '=12345678901234567890', attributes: { occluded: true } },
  ];
  const images = [{ license: 4, neg_category_ids: [2, 3], not_exhaustive_category_ids: [] }];
  const categories = ['cat', 'dog', 'car'].map((name, i) => ({ id: i + 1, name, supercategory: `of ${name}` }));
  const head = { info: { year: 2020 }, licenses: [{ id: 4, name: 'ü' }], scenes: [1, 2], note: 'mine' };
  const text = JSON.stringify(head).replace(/}$/, ',') + cocoText(annotations, images, categories).slice(1);
  const files = { 'instances.json': text, 'a.png': PNG };

  it('keeps every key that Maskline does not read, also through a view', async () => {
    const written = await write(subset(await openFiles(files), [0]));
    expect(written.coco()).toMatchObject({
      ...head,
      images,
      categories,
      annotations: [{ track: 'dog' }, { attributes: { occluded: true } }],
    });
    expect(written.text('instances.json')).toContain('"track":12345678901234567890');
  });

  it('keeps them with their owners, and true, when categories change', async () => {
    const options = { mergeCategories: { thing: ['car'] }, selectCategories: ['cat', 'thing'] };
    const coco = (await write(await openFiles(files, options))).coco();
    expect(coco.categories).toEqual([categories[0], { id: 3, name: 'thing' }]);
    expect(coco).toMatchObject({
      images: [{ neg_category_ids: [3] }],
      annotations: [{ attributes: { occluded: true } }],
    });
  });

  it.each([
    [{ bbox: [1, 2, 5, 4], bbox_mode: 0 }, { boxFormat: 'xyxy' }],
    [{ bbox: [1, 2, 5, 2], attributes: { occluded: false, rotation: 90 } }, { ignoreMasks: true }],
    [{ bbox: [1, 2, 5, 2], attributes: { occluded: false, rotation: 90 } }, {}],
  ])('keeps no key that would change the box that is read back (%#)', async (annotation, options) => {
    const source = await openFiles({ 'instances.json': cocoText([annotation]), 'a.png': PNG }, options);
    const { out, coco } = await write(source);
    expect(boxesOf((await openDataset(out)).get(0))).toEqual(boxesOf(source.get(0)));
    expect(coco().annotations[0].bbox_mode).not.toBe(0);
  });

  it('renumbers what a view repeats', async () => {
    const source = await openFiles({ 'instances.json': cocoText([{}]), 'a.png': PNG });
    const { images, annotations } = (await write(concatDatasets([source, source]))).coco();
    expect([images, annotations]).toMatchObject([
      [{ id: 1 }, { id: 2 }],
      [{ id: 1 }, { id: 2, image_id: 2 }],
    ]);
  });

  it('writes a moved sample of your own dataset as it now is', async () => {
    const source = await openFiles({
      'instances.json': cocoText([{ segmentation: [[1, 1, 4, 1, 4, 4]] }]),
      'a.png': PNG,
    });
    const flipped = place(source.get(0), mirrorX(8), source.get(0));
    const { out } = await write({ ...source, get: () => flipped });
    const [{ mask }] = (await openDataset(out)).get(0).instances;
    expect(fillMask(mask!, flipped)).toEqual(fillMask(flipped.instances[0].mask!, flipped));
    expect(readFileSync(join(out, 'images', 'a.png')).equals(PNG)).toBe(false);
  });
});

describe('splits', () => {
  const boxed = (count: number) => Array.from({ length: count }, () => [BOX]);
  const splits = { train: 0.7, val: 0.3 };

  it.each(['coco', 'yolo'] as const)('of %s are those of randomSplit, and open by name', async (to) => {
    const source = datasetOf(boxed(10));
    const { out, stemsIn } = await write(source, { to, splits, seed: 3 });
    const [, val] = randomSplit(source, [0.7, 0.3], { seed: 3 });
    expect(stemsIn('val')).toEqual(samplesOf(val as never).map((sample) => sample.source.imageId));
    expect((await openDataset(out, { split: 'train' })).length).toBe(7);
    expect(await splitsToKeep(out)).toEqual(['train', 'val']);
  });

  it('are shares of what is written', async () => {
    const sound = datasetOf([[], [{ ...BOX, crowd: true }], ...boxed(11)]);
    const picture = { kind: 'encoded', file: PNG.subarray(0, 60), width: 8, height: 8 } as const;
    const source = {
      ...sound,
      get: (index: number) => (index === 5 ? createSample({ picture, instances: [BOX] }) : sound.get(index)),
    };
    expect(await write(source, { to: 'yolo', splits, skipEmpty: true, onError: 'skip' })).toMatchObject({
      splits: { train: { images: 7 }, val: { images: 3 } },
      skippedSamples: { empty: 2, 'bad-data': 1 },
      droppedInstances: { crowd: 1 },
    });
  });

  it('deal each image once, keep copies together, and are exact while enough images stand alone', () => {
    fc.assert(
      fc.property(
        fc.array(fc.nat(5), { maxLength: 10 }),
        fc.integer({ min: 1, max: 9 }),
        fc.nat(),
        (copies, size, seed) => {
          const keys = [...copies.map((key) => `copy ${key}`), ...Array.from({ length: 20 }, (_, i) => `own ${i}`)];
          const sizes = [size, 3, keys.length - size - 3];
          const hands = dealTogether(
            keys.map((key) => [key]),
            sizes,
            seed,
          );
          expect(hands.map(({ length }) => length)).toEqual(sizes);
          expect(hands.flat().sort((a, b) => a - b)).toEqual([...keys.keys()]);
          expect(hands.flatMap((hand) => [...new Set(hand.map((at) => keys[at]))])).toHaveLength(new Set(keys).size);
        },
      ),
      { seed: 15, numRuns: 100 },
    );
  });

  it('find copies by their bytes, and say when those make the shares impossible', async () => {
    const { stemsIn, warned } = await write(datasetOf(boxed(6), [0, 1, 2, 0, 1, 2]), { splits: { a: 3, b: 3 } });
    for (const stems of [stemsIn('a'), stemsIn('b')])
      expect(stems).toEqual(expect.arrayContaining(stems.map((n) => (n + 3) % 6)));
    expect(warned).toEqual({ SHARES_NOT_EXACT: 1 });
    expect((await errorOf(() => write(datasetOf(boxed(4), [1, 1, 1, 1]), { splits }))).code).toBe('SPLIT_WOULD_LEAK');
  });

  it('that are given lose to validation what they share with it', async () => {
    const written = await write({ train: datasetOf(boxed(3)), valid: datasetOf(boxed(2), [1, 9]) }, { to: 'yolo' });
    expect([written.stemsIn('train'), written.splits!.valid.images]).toEqual([[0, 2], 2]);
    expect([written.skippedSamples, written.text('data.yaml')]).toEqual([
      { 'in-another-split': 1 },
      expect.stringContaining('val: images/valid\n'),
    ]);
  });

  it.each<[Partial<WriteOptions>, string]>([
    [{ splits: { train: 0.5, val: 0.4 } }, 'add up to 1'],
    [{ splits: { train: 0.99, val: 0.01 } }, 'an image each'],
    [{ splits: { '../up': 1 } }, 'letters and digits'],
    [{ splits: { train: 0.5, holdout: 0.5 }, to: 'yolo' }, 'train, val or test'],
    [{ task: 'pose', to: 'yolo' }, 'no keypoints'],
    [{ task: 'detect' }, "to: 'yolo'"],
    [{ split: 'train' } as never, 'split'],
  ])('and other options are checked: %j', async (options, words) => {
    const out = folderOf({});
    const error = await errorOf(() => write(datasetOf(boxed(4)), { ...options, out }));
    expect([error.kind, error.message, readdirSync(out)]).toEqual(['usage', expect.stringContaining(words), []]);
  });
});

describe('overwriting', () => {
  const source = datasetOf([[BOX], [BOX]]);

  it('takes away an earlier export of another layout', async () => {
    const { out } = await write(source, { to: 'yolo', out: folderOf({ 'notes.txt': 'mine' }) });
    await write(source, { out, overwrite: true, splits: { a: 1, b: 1 } });
    expect(readdirSync(out)).toEqual(['annotations', 'images', 'notes.txt']);
    await write(source, { out, overwrite: true });
    expect(readdirSync(out)).toEqual(['images', 'instances.json', 'notes.txt']);
  });

  it.each<[string, Partial<WriteOptions>]>([
    ['labels/a.txt', { to: 'yolo' }],
    ['annotations/instances_a.json', { splits: { a: 1 } }],
    ['instances.json', {}],
  ])('spares %s, which no export wrote', async (name, options) => {
    const out = folderOf({ [name]: 'mine' });
    expect((await errorOf(() => write(source, { ...options, out, overwrite: true }))).code).toBe('OUTPUT_EXISTS');
    expect([readFileSync(join(out, name), 'utf8'), existsSync(join(out, 'images'))]).toEqual(['mine', false]);
  });
});
