import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { infoOf } from '@maskline/core/engine';
import { checkDataset, concatDatasets, type DatasetOptions, openDataset, subset } from '@maskline/datasets';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mapOf, painted, V } from './map-support.js';
import { codesOf, errorOf, type Files, folderOf, idsOf, image, labelsOf, namesOf, turnedJpeg } from './support.js';
import { vocText } from './support.js';

const PHOTO = await image(3, 1, 'jpeg');
const format = 'class-maps';

type Row = (number | number[])[];
/** Images of 3x1 pixels, with these maps. */
const filesOf = (maps: Record<string, Row | Uint8Array>): Files =>
  Object.fromEntries(
    Object.entries(maps).flatMap(([stem, map]) => [
      [`images/${stem}.jpg`, PHOTO],
      [`masks/${stem}.png`, Array.isArray(map) ? mapOf([map]) : map],
    ]),
  );
const open = (files: Files, options?: DatasetOptions, path = 'masks') =>
  openDataset(join(folderOf(files), path), { format, ...options });

const [BLACK, RED, BLUE] = [[0, 0, 0], [200, 0, 0], [0, 0, 200]]; // prettier-ignore
const LABEL_MAP = '# label:color_rgb:parts:actions\nbackground:0,0,0::\nroad:0,0,200::\ncar:200,0,0::\n';

describe('class maps', () => {
  it('come back exactly, as one stuff instance for each class, with its extent', async () => {
    const [width, height] = [19, 7];
    const folder = folderOf({ 'images/a.png': await image(width, height), 'masks/a.png': mapOf([[0]]) });
    const stripes = fc.array(fc.tuple(fc.constantFrom(0, 1, 2, 255, 256, 513), fc.nat(40)), { minLength: 1 });
    const property = fc.asyncProperty(stripes, async (runs) => {
      const pattern = runs.flatMap(([value, length]) => Array<number>(length + 1).fill(value));
      const rows = Array.from({ length: height }, (_, y) =>
        Array.from({ length: width }, (_, x) => pattern[(y * width + x) % pattern.length]),
      );
      writeFileSync(join(folder, 'masks/a.png'), mapOf(rows));
      const classes = { 0: 'a', 1: 'b', 2: 'c', 256: 'd', 513: 'e' };
      const sample = (await openDataset(folder, { format, classes, void: 255 })).get(0);
      expect(painted(sample)).toEqual(rows.flat().map((value) => (value === 255 ? V : value)));
      for (const { stuff, crowd, categoryId, box } of sample.instances) {
        const places = rows.flatMap((row, y) =>
          row.flatMap((v, x) => (v === (crowd ? 255 : categoryId) ? [[x, y]] : [])),
        );
        const [xs, ys] = [0, 1].map((axis) => places.map((place) => place[axis]));
        expect([stuff, ...box]).toEqual([
          true,
          Math.min(...xs),
          Math.min(...ys),
          Math.max(...xs) + 1,
          Math.max(...ys) + 1,
        ]);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it.each<[string, Row | Uint8Array, DatasetOptions, unknown[], string[], string[]]>([
    ['scanned', [7, 255, 2], {}, [7, V, 2], ['2', '7'], ['CLASSES_FROM_MAPS']],
    ['with 0 as void', [0, 255, 1], { void: 0 }, [V, 255, 1], ['1', '255'], ['CLASSES_FROM_MAPS']],
    ['with no void', [0, 255, 1], { void: 'none' }, [0, 255, 1], ['0', '1', '255'], ['CLASSES_FROM_MAPS']],
    ['listed', [0, 255, 1], { classes: ['a', 'b', 'c'] }, [0, V, 1], ['a', 'b', 'c'], []],
    ['with a listed void', [0, 1, 1], { classes: ['other', 'b'], void: 0 }, [V, 1, 1], ['b'], []],
    ['with 255 named void', [0, 255, 1], { classes: { 0: 'a', 1: 'b', 255: 'Void' } }, [0, V, 1], ['a', 'b'], []],
    ['with 255 named a class', [0, 255, 0], { classes: { sky: 0, road: 255 } }, [0, 255, 0], ['sky', 'road'], []],
    ['of 0 and 255', [0, 255, 0], {}, [0, 255, 0], ['0', '255'], ['TWO_VALUE_MAPS', 'CLASSES_FROM_MAPS']],
    ['of 0 and 255, listed', [0, 255, 0], { classes: ['a', 'b'] }, [0, 255, 0], ['a', 'b'], ['TWO_VALUE_MAPS']],
    ['of 0 and a stated void', [0, 255, 0], { classes: ['a', 'b'], void: 255 }, [0, V, 0], ['a', 'b'], []],
    ['of 16 bits', [300, 255, 1], {}, [300, V, 1], ['1', '300'], ['DOUBTFUL_VOID', 'CLASSES_FROM_MAPS']],
    ['with a palette', mapOf([[1, 0, 1]], [RED, BLUE]), { classes: ['a', 'b'] }, [1, 0, 1], ['a', 'b'], []],
    ['in grey RGB', [[1, 1, 1], BLACK, [255, 255, 255]], { classes: ['a', 'b'] }, [1, 0, V], ['a', 'b'], []],
    ['merged', [0, 1, 2], { classes: ['a', 'b', 'c'], mergeCategories: { x: ['a', 'c'] } }, [0, 1, 0], ['x', 'b'], []],
    ['selected', [0, 1, 255], { classes: ['a', 'b'], selectCategories: ['b'] }, [null, 1, V], ['b'], []],
    ['without crowds', [0, 1, 255], { classes: ['a', 'b'], clearCrowds: true }, [0, 1, V], ['a', 'b'], []],
  ])('are read %s', async (_, map, options, pixels, names, codes) => {
    const dataset = await open(filesOf({ a: map }), options);
    const sample = dataset.get(0);
    expect([painted(sample), namesOf(dataset), dataset.findings.map(({ code }) => code)]).toEqual([
      pixels,
      names,
      codes,
    ]);
    expect(dataset.summary(0).labels).toEqual(sample.instances.flatMap(({ label, crowd }) => (crowd ? [] : [label])));
    expect(new Set(dataset.summary(0).labels).size).toBe(dataset.summary(0).labels.length);
  });

  it.each<[string, string, Row | Uint8Array]>([
    ['labelmap.txt', LABEL_MAP, [RED, BLACK, BLUE]],
    ['labelmap.txt', LABEL_MAP, [RED, BLACK, BLUE].map((color) => [...color, 255])],
    ['labelmap.txt', LABEL_MAP, mapOf([[0, 1, 2]], [RED, BLACK, BLUE])],
    ['labelmap.txt', LABEL_MAP, [2, 0, 1]],
    ['class_dict.csv', 'name,r,g,b\nbackground, 0, 0, 0\nroad,0,0,200\ncar,200,0,0', [RED, BLACK, BLUE]],
    ['masks/_classes.csv', '\ufeffPixel Value, Class\r\n0, background\r\n2, car\r\n1, road\r\n', [2, 0, 1]],
    ['classes.txt', 'background\nroad\ncar\n', [2, 0, 1]],
    ['classes.txt', '2 car\n1 road\n0 background\n', [2, 0, 1]],
    ['Classes.TXT', 'background\nroad\ncar\n', [2, 0, 1]],
    ['id2label.json', '{"0": "background", "1": "road", "2": "car"}', [2, 0, 1]],
  ])('take their classes from %s, case %#', async (name, text, map) => {
    const dataset = await open({ ...filesOf({ a: map }), [name]: text });
    expect([painted(dataset.get(0)), namesOf(dataset), codesOf(dataset)]).toEqual([
      [2, 0, 1],
      ['background', 'road', 'car'],
      [],
    ]);
  });

  it('are taken for 0 and 255 only if no map of any split has another value', async () => {
    const files = filesOf({ 'train/a': [0, 0, 255], 'train/b': [0, 1, 3], 'val/c': [0, 255, 0] });
    for (const dataset of [await open(files, { split: 'val' }), await open(files, {}, 'masks/val')]) {
      expect([painted(dataset.get(0)), namesOf(dataset), idsOf(dataset)]).toEqual([[0, V, 0], ['0', '1', '3'], ['c']]);
    }
    expect(painted((await open(files, { split: 'val', classes: ['a', 'b'] })).get(0))).toEqual([0, V, 0]);
  });

  it('are doubted where one among many of 0 and 255 has another value', async () => {
    const usual = Array.from({ length: 20 }, (_, i) => [`a${i}`, [0, 255, 0]]);
    const files = filesOf({ ...Object.fromEntries(usual), z: [0, 1, 0] });
    for (const classes of [undefined, ['a', 'b']]) {
      expect(codesOf(await open(files, { classes }))).toContain('warning DOUBTFUL_VOID 1');
    }
  });

  const MAP = mapOf([[0, 1, 1]]);
  it.each<[string[], string, string?, string[]?]>([
    [['masks/x/a.png', 'images/x/a.jpg', 'images/b.jpg'], '.', undefined, ['IMAGE_WITHOUT_MAP']],
    [['a.png', 'a.jpg'], '.'],
    [['annotations/training/a.png', 'images/training/a.jpg', 'annotations/validation/b.png'], '.', 'train'],
    [['train/masks/a.png', 'train/images/a.jpg', 'val/masks/b.png'], '.', 'train'],
    [['train/a_mask.png', 'train/a.jpg', 'valid/b_mask.png'], '.', 'train', ['MAP_FOUND_BY_SUFFIX']],
    [
      [
        ...['labelTrainIds', 'color'].map((kind) => `gtFine/val/x/a_gtFine_${kind}.png`),
        'leftImg8bit/val/x/a_leftImg8bit.jpg',
      ],
      'gtFine',
      'val',
      ['MAP_FOUND_BY_SUFFIX'],
    ],
  ])('are paired in %j', async (names, path, split, codes = []) => {
    const files = Object.fromEntries(names.map((name) => [name, name.endsWith('.png') ? MAP : PHOTO]));
    const dataset = await open(files, { split, classes: ['a', 'b'] }, path);
    expect([dataset.length, painted(dataset.get(0)), dataset.findings.map(({ code }) => code)]).toEqual([
      1,
      [0, 1, 1],
      codes,
    ]);
    expect(dataset.summary(0).file).toMatch(/a(_leftImg8bit)?\.jpg$/);
  });

  it("are Pascal VOC's only on request, with its lists and names", async () => {
    const xml = vocText(['cat']).replace('<size>', '<source><database>The VOC2007 Database</database></source><size>');
    const files = {
      ...{ 'JPEGImages/a.jpg': PHOTO, 'JPEGImages/b.jpg': PHOTO, 'Annotations/a.xml': xml },
      ...{ 'SegmentationClass/a.png': mapOf([[8, 255, 0]]), 'SegmentationClass/b.png': MAP },
      'ImageSets/Segmentation/val.txt': 'a\n',
    };
    expect(namesOf(await open(files, { format: undefined }, '.'))).toEqual(['cat']);
    const dataset = await open(files, { split: 'val' }, '.');
    expect([idsOf(dataset), labelsOf(dataset.get(0)).slice(0, 2), namesOf(dataset)[8]]).toEqual([['a'], [0, 8], 'cat']);
    const own = await open({ ...files, 'Annotations/a.xml': xml.replace('cat', 'mug') }, {}, '.');
    expect(namesOf(own)).toEqual(['0', '1', '8']);
  });

  it('tell which way up a turned image was labelled', async () => {
    const files = { ...filesOf({ a: [0, 1, 1], b: mapOf([[0], [1], [1]]) }) };
    files['images/a.jpg'] = files['images/b.jpg'] = await turnedJpeg(3, 1, 6);
    const report = await checkDataset(folderOf(files), { format, classes: ['a', 'b'] });
    expect([codesOf(report), report.annotations]).toEqual([['warning EXIF_NOT_APPLIED 1'], 4]);
  });

  it('are decoded when their sample or labels are read, also through views', async () => {
    const folder = folderOf(filesOf({ a: [0, 1, 255], b: [1, 1, 1] }));
    const dataset = await openDataset(folder, { format, classes: ['a', 'b'] });
    const joined = concatDatasets([await open(filesOf({ c: [0, 0, 0] }), { classes: ['b'] }), subset(dataset, [1, 0])]);
    expect(joined.summary(1).width).toBe(3);
    writeFileSync(join(folder, 'masks/b.png'), mapOf([[0, 0, 255]]));
    expect(infoOf(joined)!.classCounts()).toEqual({ instances: [2, 2], images: [2, 2] });
    expect(painted(joined.get(2), 'label')).toEqual([1, 0, V]);
    expect((await openDataset(folder, { format, classes: ['a', 'b'] })).fingerprint).not.toBe(dataset.fingerprint);
    rmSync(join(folder, 'masks/a.png'));
    expect(await errorOf(() => dataset.get(0))).toMatchObject({ code: 'MISSING_MAP', kind: 'data' });
  });

  it('have a fingerprint that follows their meaning, and not their place', async () => {
    const print = async (options: DatasetOptions) => (await open(filesOf({ a: [0, 1, 2] }), options)).fingerprint;
    const merged = (keys: number[]) => print({ mergeCategories: { 0: keys } });
    expect(await print({})).toBe(await print({}));
    expect(new Set([await print({}), await print({ void: 0 }), await merged([0, 1]), await merged([0, 2])]).size).toBe(
      4,
    );
  });
});

describe('bad class maps', () => {
  it.each<[string, Row | Uint8Array, RegExp]>([
    ['NOT_A_PNG', PHOTO, /JPEG.*as PNG/],
    ['SIZE_MISMATCH', [0, 1], /map is 2x1, but its image is 3x1/],
    ['UNLISTED_VALUE', [0, 9, 1], /value 9.*`void: 9`/],
    ['UNLISTED_VALUE', [RED, BLACK, BLACK], /colour \(200, 0, 0\)/],
    ['BAD_MAP', [0, 255, 0].map((alpha) => [0, 0, 0, alpha]), /transparency/],
    ['BROKEN_IMAGE', mapOf([[0, 1, 1]]).subarray(0, -20), /cut off/],
  ])('are an error of their image alone: %s, case %#', async (code, map, reason) => {
    const folder = folderOf(filesOf({ a: map, b: [0, 1, 1] }));
    const options = { format, classes: ['a', 'b'] } as const;
    const dataset = await openDataset(folder, options);
    const file = join(folder, 'masks/a.png');
    expect(await errorOf(() => dataset.get(0))).toMatchObject({
      code,
      file,
      kind: 'data',
      reason: expect.stringMatching(reason),
    });
    expect([dataset.summary(0).labels, dataset.summary(1).labels]).toEqual([[], [0, 1]]);
    expect(codesOf(await checkDataset(folder, options))).toEqual([`error ${code} 1`]);
  });

  it('are named where they are all JPEGs, or lack their images', async () => {
    const jpegs = await open({ 'images/a.jpg': PHOTO, 'masks/a.jpg': PHOTO });
    expect(await errorOf(() => jpegs.get(0))).toMatchObject({ code: 'NOT_A_PNG' });
    const alone = await open({ 'masks/a.png': mapOf([[0, 1, 1]]) }, { classes: ['a', 'b'] });
    expect(codesOf(alone)).toEqual(['error MISSING_IMAGE 1', 'warning IMAGES_NOT_FOUND 1']);
  });

  it.each<[string, Row, DatasetOptions, Files?]>([
    ['UNLISTED_VALUE', [RED, BLACK, BLUE], {}],
    ['UNLISTED_VALUE', [0, 255, 0], { classes: ['a', 'b', 'c'] }],
    ['BAD_CLASS_LIST', [0, 1, 1], {}, { 'labelmap.txt': 'a:1,2,3::\nb:1,2,3::' }],
    ['BAD_CLASS_LIST', [0, 1, 1], {}, { 'labelmap.txt': 'a:1,2,3::\nb:1,2::' }],
    ['BAD_OPTION', [0, 1, 1], { classes: { a: 1, b: 1 } }],
    ['BAD_OPTION', [0, 1, 1], { classes: ['a', 'b'], pinCategories: ['a'] }],
    ['BAD_OPTION', [0, 1, 1], { ignoreMasks: true }],
    ['BAD_OPTION', [0, 1, 1], { void: -1 }],
    ['BAD_OPTION', [0, 1, 1], { void: 0, format: 'images' }],
  ])('stop the opening with %s, case %#', async (code, map, options, files) => {
    expect(await errorOf(() => open({ ...filesOf({ a: map }), ...files }, options))).toMatchObject({ code });
  });
});
