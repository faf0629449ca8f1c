import { collate, type CollateOptions } from '@maskline/collate';
import { applyTransform, createSample, type Sample, seeded } from '@maskline/core';
import { concatDatasets, type DatasetOptions, fromImages, openDataset, subset } from '@maskline/datasets';
import { createLoader } from '@maskline/loader';
import { mixup } from '@maskline/mix';
import { firstValueFrom, from } from 'rxjs';
import { expect, it } from 'vitest';
import { readBatchFolder } from './support/batch-files.js';
import { hashFolder, maskline, masklineJson, pipelineFile, scratchFolder, words } from './support/cli.js';
import { gradient, writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();
const FEDERATED = ['neg_category_ids', 'not_exhaustive_category_ids'];
const counts = { image_count: 2, instance_count: 5, frequency: 'r' };

// Image 1 shows category 7, and images 2 and 3 show category 3.
const write = (name: string, withCounts = true) =>
  writeSmallCoco(at(name), 3, ({ images, annotations, categories }) => {
    Object.assign(annotations[0], { track_id: 11 });
    Object.assign(annotations[1], { track_id: { of: ['a'] } });
    Object.assign(images[0], { camera: 'left', neg_category_ids: [3, 9], not_exhaustive_category_ids: [7] });
    Object.assign(images[1], { neg_category_ids: [9] });
    categories.push({ id: 9, name: 'unseen' });
    if (withCounts) Object.assign(categories[0], counts);
  });
const file = await write('data');
const open = (options?: DatasetOptions) => openDataset(file, options);
const batchOf = (samples: Sample[], options?: Partial<CollateOptions>) =>
  firstValueFrom(from(samples).pipe(collate({ batchSize: samples.length, ...options })));

it('carries named fields through a mix and a worker, for all parts of a concatenation', async () => {
  const named = await open({ fields: ['track_id'], imageFields: ['camera'] });
  const dataset = concatDatasets([subset(named, [0, 1]), subset(await open(), [2])]);
  const tracks: Record<string, unknown> = { 101: 11, 102: { of: ['a'] }, 103: null };
  const loader = createLoader({ dataset, pipeline: pipelineFile('./mosaic-pipeline.js'), batchSize: 1, workers: 1 });
  const cameras = [];
  for await (const { imageIds, annotationIds, fields, imageFields, files } of loader) {
    expect(annotationIds.length).toBeGreaterThan(1);
    expect(fields).toEqual({ track_id: annotationIds.map((id) => tracks[String(id)]) });
    expect(files).toEqual([at('data', 'images', `${imageIds[0]}.jpg`)]);
    cameras[Number(imageIds[0]) - 1] = imageFields;
  }
  expect(cameras).toEqual([{ camera: ['left'] }, { camera: [null] }, { camera: [null] }]);
});

it('leaves out what is not named, and hands out copies', async () => {
  const fields = { tags: ['a'], difficult: true };
  const items = [
    { image: at('data', 'images', '1.jpg'), instances: [{ label: 0, box: [1, 1, 5, 5] as const, fields }], fields },
  ];
  const plain = await batchOf([(await fromImages(items)).get(0)]);
  expect([plain.fields, plain.imageFields]).toEqual([undefined, undefined]);
  const dataset = await fromImages(items, { fields: ['tags', 'constructor'], imageFields: ['difficult'] });
  const batch = await batchOf([dataset.get(0)]);
  expect([batch.fields, batch.imageFields]).toEqual([{ tags: [['a']], constructor: [null] }, { difficult: [true] }]);
  expect(batch.fields?.tags[0]).not.toBe(fields.tags);
  expect(dataset.findings.map(({ code }) => code)).toEqual(['UNKNOWN_FIELD']);
  const odd = createSample({
    picture: gradient(4, 4),
    fields: { f() {} },
    fieldNames: { fields: [], imageFields: ['f'] },
  });
  await expect(batchOf([odd])).rejects.toMatchObject({ code: 'BAD_FIELD' });
});

it.each<[DatasetOptions, CollateOptions['labels'], number[], number[]]>([
  [{}, 'index', [0, 2], [1]],
  [{}, 'from-one', [1, 3], [2]],
  [{}, 'id', [3, 9], [7]],
  [{ selectCategories: ['rare', 'unseen'] }, 'index', [1], [0]],
  [{ pinCategories: ['unseen', 'common', 'rare'] }, 'index', [1, 0], [2]],
  [{ mergeCategories: { both: ['common', 'unseen'] } }, 'index', [0], [1]],
  [{ mergeCategories: { both: ['rare', 'unseen'] } }, 'index', [0], [1]],
])("gives LVIS's lists as labels with %j and %s", async (options, labels, negative, notExhaustive) => {
  const dataset = await open({ ...options, imageFields: FEDERATED });
  expect(await batchOf([dataset.get(0), dataset.get(2)], { labels })).toMatchObject({
    negativeLabels: [negative, []],
    notExhaustiveLabels: [notExhaustive, []],
    imageFields: { neg_category_ids: [[3, 9], null] },
  });
});

it('calls nothing negative that a merge or a mix may show, and relabels in a concatenation', async () => {
  const merged = await open({ mergeCategories: { both: ['rare', 'unseen'] }, imageFields: FEDERATED });
  expect((await batchOf([merged.get(1)])).negativeLabels).toEqual([[]]);
  const dataset = await open({ imageFields: FEDERATED });
  const [primary] = await applyTransform(seeded(0, { partners: subset(dataset, [1]) }), dataset.get(0));
  expect((await batchOf(await applyTransform(mixup(), primary))).negativeLabels).toEqual([[2]]);
  const joined = concatDatasets([await open({ selectCategories: ['unseen'] }), dataset]);
  expect(await batchOf([joined.get(3)])).toMatchObject({ negativeLabels: [[1, 0]], notExhaustiveLabels: [[2]] });
});

it("keeps LVIS's counts, outside the fingerprint", async () => {
  const dataset = await open();
  expect(dataset.categories.map((category) => category.counts)).toEqual([counts, undefined, undefined]);
  expect(dataset.fingerprint).toBe((await openDataset(await write('bare', false))).fingerprint);
  expect((await open({ mergeCategories: { both: [3, 7] } })).categories[0]).toEqual({ id: 3, name: 'both' });
});

it('stores named fields in batch files, and nothing of where the data lies', async () => {
  const run = async (dataset: string, out: string, flags: string) => {
    await masklineJson('run', dataset, words(`--workers 0 --recipe identity --eval ${flags}`), '--out', at(out));
    return readBatchFolder(at(out))[0].metadata;
  };
  const flags = '--fields track_id --image-fields camera,neg_category_ids';
  expect(await run(file, 'named', flags)).toMatchObject({
    masklineVersion: '1',
    fields: '{"track_id":[11,{"of":["a"]},null]}',
    imageFields: '{"camera":["left",null,null],"neg_category_ids":[[3,9],[9],null]}',
    negativeLabels: '[[0,2],[2],[]]',
  });
  await run(await write('elsewhere'), 'moved', flags);
  expect(hashFolder(at('moved'))).toEqual(hashFolder(at('named')));
  expect(Object.keys(await run(file, 'plain', '--seed 0'))).toEqual([
    'masklineVersion',
    'batchFormat',
    'imageIds',
    'annotationIds',
  ]);
});

it('reports each name that nothing has, with the nearest key', async () => {
  const { stdout } = await maskline('check', file, words('--fields trackid,track_id,zzz --image-fields camra'));
  const text = stdout.replace(/\s+/g, ' ');
  expect(text).toContain('--fields names "trackid" (did you mean "track_id"?), "zzz", which no annotation has');
  expect(text).toContain('--image-fields names "camra" (did you mean "camera"?), which no image has');
});
