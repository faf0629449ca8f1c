import { mkdirSync, renameSync, truncateSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { checkDataset, type DatasetOptions, openDataset } from '@maskline/datasets';
import { render } from '@maskline/pixels';
import { describe, expect, it } from 'vitest';
import { areasOf, boxesOf, cocoText, codesOf, errorOf, type Files, folderOf, idsOf, image } from './support.js';
import { labelsOf, LINE, namesOf, openFiles, PNG, turnedJpeg, vocText } from './support.js';

type Entry = Record<string, unknown>;

const shape = (type: string, flat: unknown[], others: Entry = {}): Entry => ({
  label: 'cat',
  shape_type: type,
  points: flat.flatMap((x, i) => (i % 2 ? [] : [[x, flat[i + 1]]])),
  group_id: null,
  ...others,
});
const BOX = shape('rectangle', [1, 1, 4, 4]);
const text = (shapes: unknown = [BOX], others: Entry = {}) =>
  JSON.stringify({
    version: '5.4.1',
    shapes,
    imagePath: 'a.png',
    imageData: null,
    imageHeight: 8,
    imageWidth: 8,
    ...others,
  });
const openShapes = (shapes: unknown, options?: DatasetOptions, others?: Entry) =>
  openFiles({ 'a.png': PNG, 'a.json': text(shapes, others) }, options);
const base64 = (bytes: Uint8Array) => Buffer.from(bytes).toString('base64');

describe("LabelMe's shapes", () => {
  it('are boxes with their corners in any order, polygons, circles and turned boxes', async () => {
    const diamond = [4, 0, 8, 4, 4, 8, 0, 4];
    const dataset = await openShapes([
      shape('rectangle', [5, 1, 2, 4.5]),
      shape('rectangle', [1, 1, 3, 1, 3, 2, 1, 2]),
      { ...shape('', [1, 1, 4, 1, 4, 4, 1, 4]), shape_type: undefined },
      shape('circle', [4, 4, 5.8, 6.4]),
      shape('rotation', diamond),
    ]);
    const sample = dataset.get(0);
    expect(boxesOf(sample)).toEqual([
      [2, 1, 5, 4.5],
      [1, 1, 3, 2],
      [1, 1, 4, 4],
      [1, 1, 7, 7],
      [0, 0, 8, 8],
    ]);
    expect(areasOf(sample).slice(0, 3)).toEqual([undefined, undefined, 9]);
    expect(sample.instances.map(({ corners }) => corners)).toEqual([
      [2, 1, 5, 1, 5, 4.5, 2, 4.5],
      [1, 1, 3, 1, 3, 2, 1, 2],
      undefined,
      undefined,
      diamond,
    ]);
    expect(codesOf(dataset)).toEqual([]);
  });

  it('are counted by kind where they give no instance, and then make no class', async () => {
    const line = shape('line', [1, 1, 2, 2], { label: 'rope' });
    const dataset = await openShapes([line, BOX, line, shape('point', [1, 1]), { ...BOX, label: '__ignore__' }]);
    expect([namesOf(dataset), codesOf(dataset)]).toEqual([['cat'], ['warning UNUSED_SHAPE 4']]);
    expect(dataset.findings[0].message).toContain('line (2), point (1), __ignore__ (1)');
  });

  it('are dropped with a warning if they have no area', async () => {
    const dataset = await openShapes([shape('polygon', [1, 1, 2, 2]), shape('circle', [2, 2, 2, 2]), BOX]);
    expect([boxesOf(dataset.get(0)), codesOf(dataset)]).toEqual([
      [[1, 1, 4, 4]],
      ['warning SHORT_POLYGON 1', 'warning BOX_DROPPED 1'],
    ]);
  });

  it('carry their keys and flags as fields', async () => {
    const options = { fields: ['occluded', 'group_id'], imageFields: ['night'], difficult: 'crowd' } as const;
    const shapes = [{ ...BOX, group_id: 7, flags: { occluded: true }, difficult: true }];
    const sample = (await openShapes(shapes, options, { flags: { night: false } })).get(0);
    expect(sample).toMatchObject({
      fields: { night: false },
      instances: [{ crowd: true, fields: { occluded: true, group_id: 7 } }],
    });
  });

  it('are crowds if a flag says so', async () => {
    const dataset = await openShapes([true, false].map((iscrowd) => ({ ...BOX, flags: { iscrowd } })));
    expect(dataset.get(0).instances.map(({ crowd }) => crowd)).toEqual([true, false]);
  });

  it.each<[unknown, string, RegExp]>([
    [shape('rectangle', [1, 1]), 'BAD_BOX', /shape 2: a rectangle has 2 or 4 points/],
    [shape('polygon', [1, 1, 4, 1, 4, null]), 'BAD_POLYGON', /shape 2: .* one is null/],
    [shape('circle', [1, 1, 1e300, 1]), 'BAD_POLYGON', /shape 2/],
    [shape('mask', [1, 1, 2, 2], { mask: null }), 'BAD_SEGMENTATION', /base64/],
    [shape('mask', [1, 1, 2, 2], { mask: base64(PNG) }), 'NOT_AN_INDEX_MAP', /shape 2/],
    [7, 'BAD_ANNOTATION', /shape 2/],
  ])('spoil their own image alone if they are bad: case %#', async (bad, code, reason) => {
    const folder = folderOf({
      'a.png': PNG,
      'a.json': text([BOX, bad]),
      'b.png': PNG,
      'b.json': text([BOX], { imagePath: 'b.png' }),
    });
    const dataset = await openDataset(folder);
    expect(await errorOf(() => dataset.get(0))).toMatchObject({
      code,
      kind: 'data',
      file: join(folder, 'a.json'),
      reason: expect.stringMatching(reason),
    });
    expect([dataset.get(1).instances.length, codesOf(dataset)]).toEqual([1, [`error ${code} 1`]]);
  });
});

describe("LabelMe's points", () => {
  const point = (label: string, x: number, group = 1) => shape('point', [x, 2], { label, group_id: group });
  const OWNER = { ...BOX, group_id: 1 };

  it("are keypoints of their group's one object, in the same order in every split", async () => {
    const files = {
      'train/a.png': PNG,
      'train/a.json': text([point('right_eye', 3), OWNER, point('left_eye', 2), point('p10', 1), point('p9', 1)]),
      'val/a.png': PNG,
      'val/a.json': text([OWNER, point('right_eye', 2.5), BOX]),
    };
    const keypoints = ['left_eye', 'p9', 'p10', 'right_eye'];
    for (const val of [
      await openFiles(files, { split: 'val' }),
      await openFiles(files, { split: 'val', pinCategories: ['cat'] }),
      await openFiles(files, {}, 'val'),
    ]) {
      expect([val.categories, codesOf(val)]).toEqual([[{ id: 1, name: 'cat', keypoints }], []]);
      expect(val.get(0).instances[0]).toMatchObject({
        keypoints: [0, 0, 0, 0, 0, 0, 0, 0, 0, 2.5, 2, 2],
        keypointMirror: [3, 1, 2, 0],
      });
    }
  });

  it.each([
    [[OWNER, point('eye', 1), point('eye', 2)], 2],
    [[OWNER, { ...OWNER, label: 'dog' }, point('eye', 1)], 1],
    [[OWNER, point('eye', 1, 2)], 1],
  ])('are left out where their object or place is unclear: case %#', async (shapes, count) => {
    const dataset = await openShapes(shapes);
    expect([dataset.keypointCount, codesOf(dataset)]).toEqual([0, [`warning UNUSED_SHAPE ${count}`]]);
  });
});

describe("a LabelMe file's image", () => {
  const naming = (imagePath: string) => text([BOX], { imagePath });

  it.each<[Files, string, string, string[]]>([
    [{ 'labels/a.json': naming('..\\images\\a.png') }, 'images/a.png', '.', []],
    [{ 'labels/a.json': naming('..\\images\\a.png') }, 'images/a.png', 'labels', []],
    [{ 'labels/a.json': naming('a.png') }, 'images/a.png', 'labels/a.json', []],
    [{ 'labels/train/a.json': naming('../../images/train/a.png') }, 'images/train/a.png', 'labels/train', []],
    [{ 'a.json': naming('a.png'), 'a.jpg': PNG }, 'a.png', '.', []],
    [{ 'e\u0301 1.json': naming('\u00e9 1.png') }, 'e\u0301 1.png', '.', []],
    [{ 'a.json': naming('C:\\Users\\x\\a.png') }, 'a.png', '.', ['warning IMAGE_FOUND_BY_NAME 1']],
    [{ 'a.json': naming('C:\\Users\\x\\b.png') }, 'photos/b.png', '.', ['warning IMAGE_FOUND_BY_NAME 1']],
    [{ 'a.json': naming('b.png'), 'b.png': PNG }, 'a.png', 'a.json', ['warning IMAGE_FOUND_BY_NAME 1']],
    [{ 'a.json': naming('a.png'), 'b.png': PNG }, 'a.png', '.', ['warning IMAGE_LEFT_OUT 1']],
    [{ 'a.json': naming('a.png'), 'info.json': '{"year":1}' }, 'a.png', '.', ['warning OTHER_FILE 1']],
  ])('is found: case %#', async (files, name, path, codes) => {
    const folder = folderOf({ ...files, [name]: PNG });
    const dataset = await openDataset(join(folder, path));
    expect([dataset.length, relative(folder, dataset.summary(0).file), codesOf(dataset)]).toEqual([1, name, codes]);
  });

  it('is in the folder that `images` names', async () => {
    const images = folderOf({ 'a.png': PNG });
    const dataset = await openFiles({ 'a.json': naming('../old/a.png') }, { images });
    expect([dataset.summary(0).file, codesOf(dataset)]).toEqual([join(images, 'a.png'), []]);
  });

  it('is an error if it is missing, in doubt, or far outside the dataset', async () => {
    const codes = async (files: Files, options = {}) => codesOf(await checkDataset(folderOf(files), options));
    expect(await codes({ 'a.json': naming('a.png') })).toContain('error MISSING_IMAGE 1');
    expect(await codes({ 'a.json': naming('b.png'), 'a.png': PNG, 'a.jpg': PNG })).toEqual([
      'error SHARED_LABEL_FILE 1',
    ]);
    const folder = folderOf({ 'x/y/set/a.json': naming('../../../a.png'), 'a.png': PNG });
    expect(codesOf(await checkDataset(join(folder, 'x/y/set')))).toEqual(['error OUTSIDE_FOLDER 1']);
    expect(codesOf(await checkDataset(join(folder, 'x/y/set'), { allowOutsideFiles: true }))).toEqual([]);
  });

  it('comes from inside the file where it is not on disk', async () => {
    const png = await image(8, 6);
    const folder = folderOf({ 'a.json': text([BOX], { imageData: base64(png), imageWidth: undefined }) });
    const sample = (await openDataset(folder)).get(0);
    expect([basename(sample.source.file), sample.width, sample.height]).toEqual(['a.json', 8, 6]);
    expect(await render(sample)).toEqual(await render((await openFiles({ 'a.png': png })).get(0)));
    expect(codesOf(await checkDataset(folder, { decode: true }))).toEqual(['warning SIZE_FROM_HEADER 1']);
  });

  it('is known again in another split, inside a file or not', async () => {
    const folder = folderOf({
      'train/a.json': text([BOX], { imageData: base64(PNG) }),
      'val/a.json': text([BOX, shape('line', [1, 1, 2, 2])], { imageData: base64(PNG) }),
      'test/a.json': text(),
      'test/a.png': PNG,
    });
    expect((await checkDataset(folder)).findings).toMatchObject([
      { code: 'IMAGE_IN_TWO_SPLITS', count: 2 },
      { code: 'UNUSED_SHAPE', message: expect.stringContaining('of val: line (1)') },
    ]);
  });

  it('is turned upright, as LabelMe shows it', async () => {
    const files = {
      'a.jpg': await turnedJpeg(16, 8, 6),
      'a.json': text([BOX], { imagePath: 'a.jpg', imageHeight: 16 }),
    };
    expect(await render((await openFiles(files)).get(0))).toMatchObject({ width: 8, height: 16 });
    expect(codesOf(await checkDataset(folderOf(files)))).toEqual([]);
  });
});

describe('a folder of LabelMe files', () => {
  const pair = (folder: string, label = 'cat'): Files => ({
    [`${folder}/a.png`]: PNG,
    [`${folder}/a.json`]: text([{ ...BOX, label }]),
  });

  it.each(['.', 'set', 'x/y'])(
    'has splits that share their labels, or says that they are merged: in %s',
    async (top) => {
      const files = { ...pair(`${top}/train`), ...pair(`${top}/valid`, 'dog') };
      if (top === 'x/y') {
        return expect(codesOf(await openFiles(files, { format: 'labelme' }))).toEqual(['warning SPLITS_MERGED 1']);
      }
      expect(await errorOf(() => openFiles(files, { format: 'labelme' }))).toMatchObject({
        expected: ['train', 'valid'],
      });
      const val = await openFiles(files, { format: 'labelme', split: 'val' });
      expect([idsOf(val), namesOf(val), labelsOf(val.get(0))]).toEqual([['a'], ['cat', 'dog'], [1]]);
    },
  );

  it('takes in its sub-folders, and keeps its fingerprint when it is moved', async () => {
    const folder = folderOf({ ...pair('set/day'), ...pair('set/night') });
    const dataset = await openDataset(join(folder, 'set'));
    expect(idsOf(dataset)).toEqual(['day/a', 'night/a']);
    mkdirSync(join(folder, 'far'));
    renameSync(join(folder, 'set'), join(folder, 'far/labels'));
    expect((await openDataset(join(folder, 'far/labels'))).fingerprint).toBe(dataset.fingerprint);
  });

  it.each<[string, Files]>([
    ['coco', { 'instances.json': cocoText([{}]) }],
    ['yolo', { 'a.txt': LINE, 'classes.txt': 'cat' }],
    ['voc', { 'a.xml': vocText(['cat']) }],
  ])('gives way to the %s files that were made from it, unless it is asked for', async (format, others) => {
    const folder = folderOf({ ...pair('.'), ...others });
    expect((await checkDataset(folder)).format).toBe(format);
    expect(await checkDataset(folder, { format: 'labelme' })).toMatchObject({ format: 'labelme', images: 1 });
  });

  it('refuses a file past the limit of size', async () => {
    const folder = folderOf({ 'a.png': PNG, 'a.json': text() });
    truncateSync(join(folder, 'a.json'), 2 ** 26 + 1);
    expect(codesOf(await openDataset(folder))).toEqual(['error FILE_TOO_LARGE 1']);
  });

  it.each<[string | Uint8Array, string]>([
    [text().slice(0, 60), 'BAD_JSON'],
    ['', 'BAD_JSON'],
    [Buffer.from(text([{ ...BOX, label: 'caf\u00e9' }]), 'latin1'), 'BAD_ENCODING'],
    ['{}', 'NOT_INSTANCES'],
    ['[]', 'NOT_INSTANCES'],
    [text().replace('null', '['.repeat(200) + ']'.repeat(200)), 'JSON_LIMIT'],
    [text(null), 'BAD_ANNOTATION'],
    [text([BOX], { imageWidth: 60000, imageHeight: 60000 }), 'TOO_MANY_PIXELS'],
  ])('reports a bad file, and reads the others: case %#', async (content, code) => {
    const dataset = await openFiles({
      'b.json': `\ufeff${text([BOX], { imagePath: 'b.png' })}`,
      'b.png': PNG,
      'a.png': PNG,
      'a.json': content,
    });
    expect([codesOf(dataset), dataset.get(1).instances.length]).toEqual([[`error ${code} 1`], 1]);
  });
});
