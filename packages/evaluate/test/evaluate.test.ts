import { createSample, type Dataset } from '@maskline/core';
import { concatDatasets, type DatasetOptions, openCoco, scanResults, subset } from '@maskline/datasets';
import { createEvaluator, evaluate, type EvaluateOptions, type ResultInput } from '@maskline/evaluate';
import { describe, expect, it } from 'vitest';
import { rectangle, scratchFiles } from './support.js';

const write = scratchFiles();
const [A, B, ELSEWHERE] = [
  [10, 10, 20, 20],
  [50, 50, 40, 40],
  [70, 0, 20, 20],
];

const annotation = (bbox: number[], rest = {}) => ({
  image_id: 1,
  category_id: 3,
  bbox,
  segmentation: rectangle(bbox),
  ...rest,
});
const result = (bbox: number[], score = 1, rest = {}) => ({ image_id: 1, category_id: 3, bbox, score, ...rest });

function open(
  annotations: object[],
  { ids = [1, 2] as unknown[], names = ['cat', 'dog'] } = {},
  options?: DatasetOptions,
) {
  const images = ids.map((id) => ({ id, file_name: `${id}.jpg`, width: 100, height: 100 }));
  const categories = names.map((name, i) => ({ id: 3 + i, name }));
  return openCoco(write({ images, annotations, categories }), options);
}

const codesOf = ({ findings }: { findings: { code: string }[] }) => findings.map(({ code }) => code);

describe('the figures', () => {
  it('follow the curve of precision, by class and by size', async () => {
    const dataset = await open([annotation(A), annotation(B)]);
    const { metrics, classes, table } = await evaluate(dataset, [
      result(A, 0.9),
      result(ELSEWHERE, 0.8),
      result(B, 0.7),
    ]);
    // Precision is 1 up to a recall of a half, and then 2 in 3.
    expect(metrics.AP).toBeCloseTo((51 + (50 * 2) / 3) / 101, 12);
    expect(metrics).toMatchObject({ APl: -1, AR1: 0.5, AR10: 1, ARs: 1, ARm: 1 });
    expect(classes).toMatchObject([
      { id: 3, name: 'cat', truths: 2, detections: 3, metrics },
      { id: 4, truths: 0, metrics: { AP: -1 } },
    ]);
    expect(table.split('\n')[0]).toBe(
      ' Average Precision  (AP) @[ IoU=0.50:0.95 | area=   all | maxDets=100 ] = 0.835',
    );
  });

  it('are 0 for an empty list', async () => {
    const { stats } = await evaluate(await open([annotation(A)]), [], { type: 'segm' });
    expect(stats).toEqual([0, 0, 0, 0, -1, -1, 0, 0, 0, 0, -1, -1]);
  });

  it('count a truth with the id 0 as found, and say so', async () => {
    const evaluation = await evaluate(await open([annotation(A, { id: 0, area: 400 })]), [result(A)]);
    expect([evaluation.metrics.AR, codesOf(evaluation)]).toEqual([1, ['TRUTH_ID_ZERO']]);
  });

  it('reach 1 in a dense scene only with a higher limit, and say so', async () => {
    const boxes = Array.from({ length: 125 }, (_, i) => [8 * (i % 12), 8 * Math.floor(i / 12), 6, 6]);
    const dataset = await open(boxes.map((box) => annotation(box)));
    const results = boxes.map((box) => result(box));
    const [cut, whole] = [await evaluate(dataset, results), await evaluate(dataset, results, { maxDetections: 125 })];
    expect([cut.metrics.AR, codesOf(cut)]).toEqual([expect.closeTo(0.8), ['DETECTIONS_CUT']]);
    expect([whole.metrics.AP, codesOf(whole)]).toEqual([expect.closeTo(1), []]);
  });
});

describe('the truth', () => {
  it("has the file's own box and area, which change no fingerprint", async () => {
    const past = [80, 80, 60, 60];
    const dataset = await open([annotation(past, { area: 10_000 })]);
    expect(dataset.get(0).instances[0].box).toEqual([80, 80, 100, 100]);
    expect((await evaluate(dataset, [result(past)])).metrics).toMatchObject({ ARs: -1, ARm: -1, ARl: 1 });
    const unstated = await open([annotation(past)]);
    expect(unstated.fingerprint).toBe(dataset.fingerprint);
    // The mask has 400 pixels inside the image.
    expect((await evaluate(unstated, [result(past)])).metrics).toMatchObject({ ARs: 1, ARm: -1, ARl: -1 });
  });

  it('has each image of a view once, with the joined labels', async () => {
    const first = await open([annotation(A)]);
    const second = await open([annotation(B, { image_id: 5 })], { ids: [5], names: ['dog'] });
    const joined = concatDatasets([subset(first, [0, 0]), second], { weights: [1, 3] });
    const { classes, images } = await evaluate(joined, [
      result(B, 1, { image_id: 5, category_id: joined.categories[1].id }),
    ]);
    expect(images).toBe(2);
    expect(classes).toMatchObject([
      { name: 'cat', truths: 1, metrics: { AR: 0 } },
      { name: 'dog', truths: 1, metrics: { AR: 1 } },
    ]);
    const clash = concatDatasets([first, await open([annotation(B)])]);
    await expect(evaluate(clash, [])).rejects.toMatchObject({ code: 'SHARED_IMAGE_ID', imageId: 1 });
  });

  it("is the samples of a user's own dataset", async () => {
    const picture = { kind: 'encoded', file: 'a.jpg', width: 100, height: 100 } as const;
    const get = async () => createSample({ picture, imageId: 1, instances: [{ label: 0, shape: rectangle(A) }] });
    const own: Dataset = { length: 1, fingerprint: 'own', categories: [{ id: 3, name: 'cat' }], get };
    const results = [result(A, 1, { segmentation: rectangle([10, 10, 20, 13]) })];
    // An IoU of 0.65 passes four of the ten thresholds.
    expect((await evaluate(subset(own, [0, 0]), results, { type: 'segm' })).metrics.AR).toBeCloseTo(0.4, 12);
  });

  it('may have a bad image only where that is to be skipped', async () => {
    const dataset = await open([annotation(A), annotation(B, { image_id: 2, iscrowd: 'perhaps' })]);
    const results = [result(B, 1, { image_id: 2 }), result(A, 0.5)];
    await expect(evaluate(dataset, results)).rejects.toMatchObject({ code: 'BAD_CROWD', imageId: 2 });
    const evaluation = await evaluate(dataset, results, { onError: 'skip' });
    expect(evaluation).toMatchObject({ images: 1, results: 1, metrics: { AP: expect.closeTo(1) } });
    expect(codesOf(evaluation)).toEqual(['IMAGE_SKIPPED']);
  });

  it.each<[object, EvaluateOptions, RegExp]>([
    [{ segmentation: [] }, { type: 'segm' }, /has no mask to compare with/],
    [{}, { type: 'keypoints' }, /no labelled keypoint/],
    [{ keypoints: [1, 1, 2] }, { type: 'keypoints' }, /has 1 keypoints, but the default sigmas are for COCO's 17/],
  ])('must have what is compared: %j', async (rest, options, message) => {
    await expect(evaluate(await open([annotation(A, rest)]), [], options)).rejects.toThrow(message);
  });
});

describe('a result', () => {
  const rle = (size: number[], counts: unknown) => ({ segmentation: { size, counts } });

  it.each<[object, string, RegExp]>([
    [{ image_id: 8 }, 'UNKNOWN_IMAGE', /no image has the id 8, only 1, 2/],
    [{ category_id: 0 }, 'UNKNOWN_CATEGORY', /no category has the id 0, only 3, 4/],
    [{ score: NaN }, 'BAD_RESULT', /score must be a finite number, but is NaN/],
    [{ score: undefined }, 'BAD_RESULT', /score must be a finite number, but is absent/],
    [{ bbox: [1, NaN, 3, 4] }, 'BAD_RESULT', /but is \[1, NaN, 3, 4\]/],
    [{ bbox: undefined, box: A }, 'BAD_RESULT', /no bbox, segmentation or keypoints/],
    [{ ...rle([50, 50], [2500]), image_id: 2 }, 'SIZE_MISMATCH', /size is \[50, 50\], but the image is 100 high/],
    [rle([100, 100], [2000, 500]), 'SIZE_MISMATCH', /cover 2500 of 10000 pixels/],
    [rle([100, 100], '~'), 'BAD_RLE', /RLE string/],
  ])('is refused with its place, and changes nothing: %j', async (fault, code, message) => {
    const evaluator = await createEvaluator(await open([annotation(A)]), { type: 'segm' });
    evaluator.add(result(A, 0.5));
    const before = evaluator.summarize();
    const add = () => evaluator.add(result(B, 1, fault));
    expect(add).toThrow(expect.objectContaining({ code, reason: expect.stringMatching(/^in result number 2, /) }));
    expect(add).toThrow(message);
    expect(evaluator.summarize()).toEqual(before);
  });

  it('may be for what a part of a dataset lacks, if that is to be skipped', async () => {
    const dataset = subset(await open([annotation(A)], {}, { selectCategories: ['cat'] }), [0]);
    const results = [result(B, 1, { image_id: 2 }), result(B, 1, { category_id: 4 }), result(A, 0.5)];
    expect(await evaluate(dataset, results, { skipUnknown: true })).toMatchObject({
      metrics: { AP: expect.closeTo(1) },
      findings: [{ code: 'UNKNOWN_SKIPPED', count: 2 }],
    });
  });

  it.each([
    ['BOXES_LOOK_XYXY', [50, 50, 90, 90]],
    ['BOXES_LOOK_RELATIVE', [0.5, 0.5, 0.4, 0.4]],
    ['NEGATIVE_BOX', [90, 50, -40, 40]],
  ])('in another format is noticed: %s', async (code, box) => {
    expect(codesOf(await evaluate(await open([annotation(B)]), Array(10).fill(result(box))))).toEqual([code]);
  });
});

describe('a results file', () => {
  async function read(text: string) {
    const ids = [2n ** 60n, 2n ** 60n + 1n];
    const evaluator = await createEvaluator(await open([annotation(A, { image_id: ids[1] })], { ids }));
    await scanResults<ResultInput>(write(text), evaluator.add);
    return evaluator.summarize().metrics.AR;
  }
  const entry = '{"image_id": 1152921504606846977, "category_id": 3.0, "bbox": [1e1, 10, 20, 20], "score": 1}';

  it('reads as users save it', async () => {
    expect(await read(`\ufeff[\r\n\t${entry}\r\n]\r\n`)).toBe(1);
    expect(await read(`[${entry.replace('3.0', '3').replace(/\d[\de]*/g, '"$&"')}]`)).toBe(1);
    expect(await read(`[${entry.replace('977', '976')}]`)).toBe(0);
  });

  it.each([
    [`${entry}\n${entry}`, /a result on each line/],
    [`{"annotations": [${entry}]}`, /give it as the dataset/],
    ['{}', /an empty object/],
    [`[[${entry}]]`, /the entry must be an object/],
    [`[${entry.replace(': 1}', ': NaN}')}]`, /but is NaN \(.*\.json, image 1152921504606846977\)/],
  ])('is refused with the cause: %#', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

it('tells what became of each detection and truth of an image', async () => {
  const annotations = [
    annotation(A, { id: 11 }),
    annotation(B, { id: 12, iscrowd: 1 }),
    annotation(A, { id: 13, category_id: 4 }),
  ];
  const evaluator = await createEvaluator(await open(annotations, { ids: [2, 1] }));
  for (const each of [result(A, 0.2), result([10, 10, 20, 12], 0.9), result([55, 55, 5, 5], 0.5)]) evaluator.add(each);
  const truePositives = [{ result: 1, annotationId: 11, iou: 0.6 }];
  expect([...evaluator.matches()]).toEqual([
    { imageId: 1, index: 1, truePositives, falsePositives: [0], ignored: [2], missed: [13] },
    { imageId: 2, index: 0, truePositives: [], falsePositives: [], ignored: [], missed: [] },
  ]);
  expect(evaluator.matchesOf(1, { iou: 0.75, minScore: 0.5 })).toMatchObject({ falsePositives: [1], missed: [11, 13] });
  expect(evaluator.matchesOf(3)).toBeUndefined();
});
