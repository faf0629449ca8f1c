import { writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { openDataset } from '@maskline/datasets';
import { describe, expect, it } from 'vitest';
import { cocoText, codesOf, errorOf, type Files, folderOf, idsOf, labelsOf, LINE } from './support.js';
import { openFiles, PNG, samplesOf, vocText } from './support.js';

const TWINS = { 'a.jpg': PNG, 'a.png': PNG };

describe('images with one stem', () => {
  it.each<[Files, number]>([
    [{ 'a.txt': LINE, 'classes.txt': 'a' }, 2],
    [{ 'a.xml': vocText(['a'], 'old.bmp') }, 1],
  ])('are errors where the labels name neither, case %#', async (labels, count) => {
    const dataset = await openFiles({ ...TWINS, ...labels });
    expect(codesOf(dataset)).toEqual([`error SHARED_LABEL_FILE ${count}`]);
    expect(() => dataset.get(count - 1)).toThrow(/"a.jpg" and "a.png"/);
  });

  it('are errors where two lists have one each', async () => {
    const files = { ...TWINS, 'a.txt': LINE, 'classes.txt': 'a', 'train.txt': 'a.jpg', 'val.txt': 'a.png' };
    expect(codesOf(await openFiles(files, { split: 'val' }))).toEqual(['error SHARED_LABEL_FILE 1']);
  });

  it.each(['a.jpg', 'a.png'])('go by the name in the labels: %s', async (name) => {
    const voc = await openFiles({ ...TWINS, 'a.xml': vocText(['a'], `C:\\set\\${name}`) });
    expect([basename(voc.summary(0).file), codesOf(voc)]).toEqual([name, []]);
    const yolo = await openFiles({ ...TWINS, [`${name}.txt`]: LINE });
    expect(samplesOf(yolo).flatMap(({ source, instances }) => instances.map(() => source.imageId))).toEqual([name]);
  });
});

describe('labels that are not read', () => {
  const YAML = { 'data.yaml': 'train: images\nnames: [a]', 'images/a.png': PNG };
  const DOTA = 'gsd:0.5\n1 1 4 1 4 4 1 4 ship 0\n';

  it.each<[string, string, RegExp, Files?]>([
    ['_annotations.csv', 'filename,width,height,class,xmin,ymin,xmax,ymax\n', /CSV/],
    ['_annotations.csv', 'a.png,1,1,4,4,cat\n', /CSV/],
    ['_annotations.txt', 'a.png 1,1,4,4,0\n', /Keras/],
    ['_annotations.createml.json', '[{"image":"a.png","annotations":[]}]', /CreateML/],
    ['metadata.jsonl', '{"file_name":"a.png","objects":{"bbox":[]}}', /JSON Lines/],
    ['train.tfrecord', '', /TFRecord/],
    ['old/2023/annotations.xml', '<annotations><image/></annotations>', /CVAT.*format: 'cvat'/],
    ['old/2023/a.json', '{"shapes":[]}', /LabelMe.*format: 'labelme'/],
    ['other.txt', LINE, /YOLO label file/],
    ['boxes/a.txt', DOTA, /DOTA/, { 'images/a.png': PNG }],
    ['boxes/a.txt', DOTA, /DOTA/, YAML],
    ['label_2/a.txt', 'Car 0 0 -1.5 1 1 4 4 1.6 1.6 3.6 -0.6 1.7 46.7 -1.59\n', /KITTI/, YAML],
    ['annotations/a.txt', '1,1,3,3,1,4,0,0\n', /VisDrone/, YAML],
    ['images/a.json', '{"shapes":[]}', /LabelMe/, YAML],
    ['labels/a.xml', vocText(['a']), /Pascal VOC/, YAML],
    ['masks/a.png', '', /class map/, YAML],
  ])('are named and refused: %s, case %#', async (name, text, format, files = { 'a.png': PNG }) => {
    const folder = folderOf({ ...files, [name]: text });
    const error = await errorOf(() => openDataset(folder));
    expect(error).toMatchObject({ kind: 'data', file: join(folder, name), reason: expect.stringMatching(format) });
    expect((await openDataset(folder, { format: 'images' })).get(0).instances).toEqual([]);
  });

  it('are named where they stand in for YOLO lines', async () => {
    const dataset = await openFiles({ ...YAML, 'labels/a.txt': DOTA.slice(8) });
    expect(() => dataset.get(0)).toThrow(/DOTA/);
  });

  it('are not imagined', async () => {
    const notes = {
      'README.txt': 'Taken in 2024\n',
      'places.csv': 'file,lat,lon,width,height\na.png,1,2,8,8\n',
      'env.yml': 'a: b',
    };
    expect(codesOf(await openFiles({ 'a.png': PNG, ...notes }))).toEqual([]);
    const files = {
      'data.yaml': 'train: images/train\ntest: images/test\nnames: [a]',
      'images/train/a.png': PNG,
      'labels/train/a.txt': LINE,
    };
    const test = await openFiles({ ...files, 'images/test/a.png': PNG, 'boxes.csv': 'file,xmin' }, { split: 'test' });
    expect(codesOf(test)).toEqual(['warning NO_LABEL_FILE 1', 'warning NO_ANNOTATIONS 1']);
  });

  it('are a warning where only the folder of images is opened, unless that is asked for', async () => {
    const files = { 'images/a.png': PNG, 'labels/a.txt': LINE };
    expect(codesOf(await openFiles(files, {}, 'images'))).toEqual(['warning LABELS_NEARBY 1']);
    expect(codesOf(await openFiles(files, { format: 'images' }, 'images'))).toEqual([]);
  });
});

describe('an image that is not at its path', () => {
  const listing = (...names: string[]) =>
    cocoText(
      [{}],
      names.map((name) => ({ file_name: name })),
    );

  it.each<[Files, string]>([
    [{ 'result.json': listing('..\\..\\media\\upload\\4\\a.png') }, 'images/a.png'],
    [{ 'result.json': listing('/home/x/a.png') }, 'a.png'],
    [{ 'result.json': listing('a.png') }, 'photos/day/a.png'],
    [{ 'Annotations/a.xml': vocText(['a']) }, 'JPEGImages/day/a.png'],
  ])('is found by its base name, case %#', async (files, name) => {
    const folder = folderOf({ ...files, [name]: PNG });
    const dataset = await openDataset(folder);
    expect([relative(folder, dataset.get(0).source.file), codesOf(dataset)]).toEqual([
      name,
      ['warning IMAGE_FOUND_BY_NAME 1'],
    ]);
  });

  it.each<[string, Files]>([
    ['two files have', { 'val.json': listing('x/a.png'), 'p/a.png': PNG, 'q/a.png': PNG }],
    ['two images have', { 'val.json': listing('x/a.png', 'y/a.png'), 'y/a.png': PNG }],
    ["lies in another split's folder", { 'val.json': listing('x/a.png'), 'train/a.png': PNG }],
  ])('is not found by a name that %s', async (_, files) => {
    expect((await openFiles(files)).summary(0).file).toMatch(/x.a\.png$/);
  });

  it('leaves the fingerprint as it is', async () => {
    const print = async (name: string) => (await openFiles({ 'a.json': listing('a.png'), [name]: PNG })).fingerprint;
    expect(await print('photos/a.png')).toBe(await print('a.png'));
  });
});

it.each(['elsewhere', 'set/images'])('finds absolute names in %s, with no finding', async (place) => {
  const folder = folderOf({ [`${place}/a.png`]: PNG, 'set/annotations/a.json': '' });
  const file = join(folder, place, 'a.png');
  writeFileSync(join(folder, 'set/annotations/a.json'), cocoText([{}], [{ file_name: file }]));
  const dataset = await openDataset(join(folder, 'set'), { allowOutsideFiles: true });
  expect([dataset.get(0).source.file, codesOf(dataset)]).toEqual([file, []]);
});

it('reports an image whose format cannot be decoded, as an error if it has labels', async () => {
  const JP2 = Buffer.from('0000000c6a5020200d0a870a', 'hex');
  const files = {
    'a.png': PNG,
    'a.dng': JP2,
    'a.txt': LINE,
    'b.jp2': JP2,
    'b.txt': LINE,
    'c.jp2': JP2,
    'classes.txt': 'a',
  };
  const dataset = await openFiles(files);
  expect([idsOf(dataset), labelsOf(dataset.get(0))]).toEqual([['a.png', 'b.jp2'], [0]]);
  expect(codesOf(dataset)).toEqual(['error UNSUPPORTED_IMAGE 1', 'warning UNSUPPORTED_IMAGE 1']);
  expect(codesOf(await openFiles({ 'a.png': PNG, 'c.jp2': JP2 }))).toEqual(['warning UNSUPPORTED_IMAGE 1']);
});
