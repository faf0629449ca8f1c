import { type BoxFormat, createTally, IDENTITY, type Matrix, scaling, type Size, stringifyJson } from '@maskline/core';
import { encodeCounts, fillBox, toBitmap } from '@maskline/masks';
import { type BatchGeometry, type Prediction, toCocoResults } from '@maskline/rle-io';
import { describe, expect, it } from 'vitest';
import fixture from './fixtures/probabilities.json' with { type: 'json' };

function geometryOf(source: Size, matrix: Matrix, size: Size, canvas = size): BatchGeometry {
  return {
    imageIds: [9007199254740993n],
    sizes: { data: [size.height, size.width] },
    sourceSizes: { data: [source.height, source.width] },
    toCanvas: { data: matrix },
    format: { canvas, boxes: 'xyxy', labels: 'id' },
  };
}

const SOURCE = { width: 20, height: 10 };
const IMAGE = { width: 40, height: 20 };
const CANVAS = { width: 50, height: 32 };
const DOUBLED = geometryOf(SOURCE, scaling(2), IMAGE, CANVAS);
const ONE = { boxes: [4, 8, 24, 16], scores: [0.5], labels: [1] };
const maskOf = (geometry: BatchGeometry, prediction: Partial<Prediction>) =>
  toCocoResults(geometry, [{ ...ONE, ...prediction }])[0].segmentation?.counts;

describe('boxes, labels and ids', () => {
  it.each<[BoxFormat, number[]]>([
    ['xyxy', [4, 8, 24, 16]],
    ['xywh', [4, 8, 20, 8]],
    ['cxcywh', [14, 12, 20, 8]],
    ['relative-xyxy', [0.1, 0.4, 0.6, 0.8]],
    ['relative-xywh', [0.1, 0.4, 0.5, 0.4]],
    ['relative-cxcywh', [0.35, 0.6, 0.5, 0.4]],
  ])('map %s back to the source', (format, boxes) => {
    const geometry = { ...DOUBLED, format: { ...DOUBLED.format, boxes: format } };
    expect(stringifyJson(toCocoResults(geometry, [{ ...ONE, boxes }]))).toBe(
      '[{"image_id":9007199254740993,"category_id":1,"score":0.5,"bbox":[2,4,10,4]}]',
    );
  });

  it('use each image of a batch, clip to it, and allow no detections', () => {
    const geometry = {
      ...DOUBLED,
      imageIds: ['a', 0],
      sizes: { data: [20, 40, 10, 20] },
      sourceSizes: { data: [10, 20, 10, 20] },
      toCanvas: { data: [...scaling(2), -1, 0, 20, 0, 1, 0] },
    };
    const none = { boxes: [], scores: [], labels: [], keypoints: [], masks: { data: [], dims: [0, 1, 32, 50] } };
    expect(toCocoResults(geometry, [none, ONE])).toMatchObject([{ image_id: 0, bbox: [0, 8, 16, 2] }]);
  });

  it.each([
    ['index', 3],
    ['from-one', 18],
    ['id', 1],
  ] as const)('read labels as %s, with categories pinned out of id order', (labels, id) => {
    const prediction = { ...ONE, labels: BigInt64Array.of(1n) };
    const [result] = toCocoResults(DOUBLED, [prediction], { labels, categories: [{ id: 18 }, { id: 3 }] });
    expect(result.category_id).toBe(id);
  });

  it.each<[Partial<Prediction>, RegExp]>([
    [{ labels: [0] }, /from 1 to 1 .* but is 0/],
    [{ labels: [1, 1] }, /length of labels/],
    [{ boxes: [1, 2, 3] }, /length of boxes/],
    [{ scores: [NaN] }, /scores\[0\]/],
    [{ keypoints: [1, 2] }, /length of keypoints/],
    [{ masks: { runs: [] } }, /number of masks/],
    [{ masks: { data: [0], dims: [1, 1, 1] } }, /32 high and 50 wide.*masks.stride/],
    [{ masks: { data: [0], dims: [1, 2, 2], over: 'box' } }, /length of masks.data/],
    [{ masks: { data: [NaN], dims: [1, 1, 1], over: 'box' } }, /NaN/],
  ])('refuse %j and name the image', (fault, message) => {
    const run = () => toCocoResults(DOUBLED, [{ ...ONE, ...fault }], { labels: 'from-one', categories: [{ id: 7 }] });
    expect(run).toThrow(message);
    expect(run).toThrow(expect.objectContaining({ code: 'BAD_PREDICTION', imageId: 9007199254740993n }));
  });

  it('with no area in the image are dropped and counted, and the others keep their masks', () => {
    const [inverted, inPadding, flat] = [
      [24, 8, 4, 16],
      [42, 0, 50, 30],
      [4, 8, 24, 8],
    ];
    const runs = [0, 0, 6, 0].map((side) => fillBox([0, 0, side, side], CANVAS));
    const boxes = [inverted, inPadding, ONE.boxes, flat].flat();
    const tally = createTally();
    const four = { boxes, scores: [1, 2, 3, 4], labels: [1, 1, 1, 1], masks: { runs } };
    const counts = encodeCounts(fillBox([0, 0, 3, 3], SOURCE).counts);
    expect(toCocoResults(DOUBLED, [four], { tally })).toMatchObject([{ score: 3, segmentation: { counts } }]);
    expect(toCocoResults(DOUBLED, [{ ...four, masks: undefined }], { tally })).toMatchObject([{ score: 3 }]);
    expect(tally.droppedInstances).toEqual({ 'empty-box': 6 });
  });

  it('are dropped if they are lines, even where a turn would give them an area', () => {
    const turned = geometryOf(SOURCE, [1, 1, 0, -1, 1, 15], IMAGE);
    expect(toCocoResults(turned, [{ ...ONE, boxes: [10, 10, 14, 10] }])).toEqual([]);
  });

  it('come from the mask or the keypoints where they have no area', () => {
    const boxOf = (rest: Partial<Prediction>) =>
      toCocoResults(DOUBLED, [{ ...ONE, boxes: [0, 0, 0, 0], ...rest }])[0]?.bbox;
    expect(boxOf({ masks: { runs: [fillBox([4, 8, 24, 16], CANVAS)] } })).toEqual([2, 4, 10, 4]);
    expect(boxOf({ keypoints: [5, 9, 1, 21, 3, 1, 0, 0, 0] })).toEqual([2, 1, 9, 4]);
    expect(boxOf({})).toBeUndefined();
  });

  it('refuse a wrong number of images, and indices without categories', () => {
    expect(() => toCocoResults(DOUBLED, [])).toThrow(/one for each image/);
    expect(() => toCocoResults(DOUBLED, [ONE], { labels: 'index' })).toThrow(/categories must be/);
  });
});

describe('masks', () => {
  const expected = encodeCounts(fillBox([2, 4, 12, 8], SOURCE).counts);

  it.each([
    ['canvas', 1, CANVAS],
    ['canvas', 4, { width: 13, height: 8 }],
    ['image', 1, IMAGE],
    ['image', 2, SOURCE],
  ] as const)('map back from the %s at stride %d', (over, stride, grid) => {
    const runs = fillBox([4 / stride, 8 / stride, 24 / stride, 16 / stride], grid);
    const dims = [1, grid.height, grid.width];
    expect(maskOf(DOUBLED, { masks: { over, stride, runs: [runs] } })).toBe(expected);
    expect(maskOf(DOUBLED, { masks: { over, stride, dims, data: toBitmap(runs) } })).toBe(expected);
    expect(maskOf(DOUBLED, { masks: { over, stride, dims, data: Float32Array.from(toBitmap(runs)) } })).toBe(expected);
  });

  it("equal torch's bilinear resize, whatever lies in the padding", () => {
    for (const { dims, data, counts } of fixture.resized) {
      const [, height, width] = dims;
      const matrix = scaling(width / fixture.width, height / fixture.height);
      const geometry = geometryOf(fixture, matrix, { width, height }, { width, height: height + 1 });
      const masks = { dims: [1, height + 1, width], data: [...data, ...Array(width).fill(1)] };
      expect(maskOf(geometry, { masks })).toBe(counts);
    }
  });

  it("equal torch's sampling of a map inside its box, also through a quarter turn", () => {
    const { width, height } = fixture;
    for (const { box, dims, data, counts } of fixture.pasted) {
      const upright = geometryOf(fixture, IDENTITY, fixture);
      expect(maskOf(upright, { boxes: box, masks: { over: 'box', dims, data } })).toBe(counts);
      const turned = geometryOf(fixture, [0, 2, 0, -2, 0, 2 * width], { width: 2 * height, height: 2 * width });
      const boxes = [box[1], width - box[2], box[3], width - box[0]].map((value) => 2 * value);
      const turnedData = data.map((_, index) => data[7 * (index % 7) + 6 - Math.floor(index / 7)]);
      expect(maskOf(turned, { boxes, masks: { over: 'box', dims, data: turnedData } })).toBe(counts);
    }
  });

  it('stay inside what a crop showed, and each detection gets its own', () => {
    const cropped = geometryOf(SOURCE, [1, 0, -2, 0, 1, -4], { width: 10, height: 4 }, { width: 12, height: 6 });
    const two = { boxes: [0, 0, 10, 4, 0, 0, 10, 4], scores: [1, 1], labels: [1, 1] };
    for (const Type of [Uint8Array, Float32Array]) {
      const masks = { dims: [2, 6, 12], data: new Type(144).fill(1, 72) };
      const results = toCocoResults(cropped, [{ ...two, masks }]);
      expect(results.map((result) => result.segmentation?.counts)).toEqual([encodeCounts([200]), expected]);
    }
  });
});

describe('keypoints', () => {
  const prediction = { ...ONE, keypoints: [5, 9, -0.5, 21, 3, 2, 0, 0, 0] };

  it("return to COCO's pixel indices with their scores", () => {
    expect(toCocoResults(DOUBLED, [prediction])[0].keypoints).toEqual([2, 4, -0.5, 10, 1, 2, 0, 0, 0]);
  });

  it('swap left and right back after a flip', () => {
    const flipped = geometryOf(SOURCE, [-2, 0, 40, 0, 2, 0], IMAGE);
    expect(() => toCocoResults(flipped, [prediction])).toThrow(/give `keypointMirror`/);
    const [result] = toCocoResults(flipped, [prediction], { keypointMirror: [1, 0, 2] });
    expect(result.keypoints).toEqual([9, 1, 2, 17, 4, -0.5, 0, 0, 0]);
  });
});

it('writes masks as plain runs or polygons, and an empty one as a polygon of no area', () => {
  const runs = [fillBox([4, 8, 24, 16], CANVAS), fillBox([0, 0, 0, 0], CANVAS)];
  const two = { boxes: [...ONE.boxes, ...ONE.boxes], scores: [1, 1], labels: [1, 1], masks: { runs } };
  const [shown, empty] = toCocoResults(DOUBLED, [two], { form: 'polygons' });
  expect(shown.segmentation).toEqual([[12, 4, 12, 8, 2, 8, 2, 4]]);
  expect(empty.segmentation).toEqual([[0, 0, 0, 0, 0, 0]]);
  const counts = [...fillBox([2, 4, 12, 8], SOURCE).counts];
  expect(toCocoResults(DOUBLED, [two], { form: 'rle' })[0].segmentation).toEqual({ size: [10, 20], counts });
  expect(() => toCocoResults(DOUBLED, [two], { form: 'polygon' as 'polygons' })).toThrow('form must be one of');
});
