import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { type DatasetOptions, fromImages, openDataset, openImageFolder } from '@maskline/datasets';
import { describe, expect, it } from 'vitest';
import { cocoText, codesOf, errorOf, type Files, folderOf, image, PNG, samplesOf } from './support.js';

const COCO = cocoText([{}]);
const lvis = (fileName?: string) =>
  cocoText([{}], [{ file_name: fileName, coco_url: 'http://example.org/val2017/1.png', neg_category_ids: [] }]);

describe('openDataset', () => {
  it.each<[string, string, string, string?, DatasetOptions?]>([
    ['instances.json', COCO, 'images/a.png'],
    ['annotations/instances.JSON', COCO, 'images/a.png', '.'],
    ['annotations/instances_val2017.json', COCO, 'val2017/a.png'],
    ['annotations/instances_val2017.json', COCO, 'images/val2017/a.png', '.', { split: 'val' }],
    ['valid/_annotations.coco.json', COCO, 'valid/a.png', '.', { split: 'valid' }],
    ['lvis_v1_val.json', lvis(), 'val2017/1.png'],
    ['lvis_v1_val.json', lvis('COCO_1.png'), 'images/1.png'],
    ['lvis_v1_val.json', lvis('COCO_1.png'), 'images/COCO_1.png'],
  ])('finds the images of %s, case %#', async (name, text, imageName, path = name, options) => {
    const folder = folderOf({ [name]: text, [imageName]: PNG });
    const dataset = await openDataset(join(folder, path), options);
    expect([relative(folder, dataset.summary(0).file), dataset.findings]).toEqual([imageName, []]);
  });

  it.each<[Files, RegExp]>([
    [{ 'instances.json': COCO, 'a.png': PNG, 'images/a.png': PNG }, /`images`/],
    [{ 'train.json': COCO, 'val.json': COCO }, /train\.json.*val\.json.*split/],
    [{ 'night/instances.json': COCO, 'logo.png': PNG }, /night.instances\.json is a COCO file/],
  ])('says what to pass where it cannot tell, case %#', async (files, message) => {
    const error = await errorOf(() => openDataset(folderOf(files)));
    expect(error).toMatchObject({ kind: 'usage', message: expect.stringMatching(message) });
  });

  it('says what to pass if the images are nowhere near', async () => {
    const { findings } = await openDataset(folderOf({ 'instances.json': COCO }));
    expect(findings).toMatchObject([{ code: 'IMAGES_NOT_FOUND', message: expect.stringContaining('`images`') }]);
  });

  it.each([
    ['[{"image_id":1,"score":1}]', /results list/],
    ['[]', /no list of images/],
    ['{"videos":[],"annotations":[{"segmentations":[]}]}', /video/],
    ['{"annotations":[{"caption":"a"}]}', /captions/],
  ])('says what %s is', async (text, reason) => {
    const error = await errorOf(() => openDataset(folderOf({ 'a.json': text })));
    expect(error).toMatchObject({ code: 'NOT_INSTANCES', kind: 'data', reason: expect.stringMatching(reason) });
  });
});

describe('openImageFolder', () => {
  it('lists images in order, without hidden files or loops, and reports broken ones', async () => {
    const folder = folderOf({
      'b.PNG': PNG,
      'a/c.jpg': await image(5, 3),
      '._b.png': '',
      'notes.md': '',
      'z.png': 'no',
    });
    symlinkSync(folder, join(folder, 'a/loop'));
    const dataset = await openImageFolder(folder);
    expect([0, 1, 2].map((index) => dataset.summary(index).imageId)).toEqual(['a/c.jpg', 'b.PNG', 'z.png']);
    expect([dataset.length, dataset.get(0)]).toMatchObject([3, { width: 5, height: 3, instances: [] }]);
    expect(await errorOf(() => dataset.get(2))).toMatchObject({ kind: 'data', file: join(folder, 'z.png') });
  });

  it('refuses a folder with no images', async () => {
    expect(await errorOf(() => openImageFolder(folderOf({})))).toMatchObject({ code: 'NO_IMAGES' });
  });
});

describe('fromImages', () => {
  it('takes bytes, paths and labelled images from an async iterable', async () => {
    const reused = Buffer.from(PNG);
    async function* items() {
      yield reused;
      reused.fill(0);
      yield join(folderOf({ 'a.png': await image(5, 3) }), 'a.png');
      yield { image: PNG, imageId: 'x', instances: [{ label: 1, box: [1, 1, 2, 2] as const, keypoints: [1, 1, 2] }] };
    }
    const dataset = await fromImages(items(), { categories: ['cat', { id: 9, name: 'dog' }] });
    expect(samplesOf(dataset)).toMatchObject([
      { source: { imageId: 0, picture: { file: new Uint8Array(PNG) } }, keypointCount: 1 },
      { source: { imageId: 1 }, width: 5 },
      { source: { imageId: 'x' }, instances: [{ label: 1, categoryId: 9 }] },
    ]);
  });

  it('keeps a bad image as an error of its own', async () => {
    const unlabelled = { image: PNG, instances: [{ label: 1, box: [1, 1, 2, 2] as const }] };
    const dataset = await fromImages([{ image: new Uint8Array(), file: 'upload' }, unlabelled, PNG], {
      categories: ['a'],
    });
    expect(codesOf(dataset)).toEqual(['error BROKEN_IMAGE 1', 'error UNKNOWN_CATEGORY 1']);
    expect(() => dataset.get(0)).toThrow(/upload/);
    expect(dataset.get(2).width).toBe(8);
  });

  it('has a fingerprint of the content', async () => {
    const prints = [PNG, PNG.slice(), await image(8, 9)].map(async (bytes) => (await fromImages([bytes])).fingerprint);
    const [first, copy, other] = await Promise.all(prints);
    expect([copy === first, other === first]).toEqual([true, false]);
  });

  it.each([[PNG], ['a.png'], [{}], [[{ bytes: PNG }]]])(
    'refuses what is not a list of images, case %#',
    async (items) => {
      expect(await errorOf(() => fromImages(items as never))).toMatchObject({ kind: 'usage' });
    },
  );
});
