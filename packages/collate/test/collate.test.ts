import { collate, collator, padInstances, skipEmpty } from '@maskline/collate';
import { createSample, createTally, seeded, tensorsOf } from '@maskline/core';
import { toBitmap } from '@maskline/masks';
import { from, identity, lastValueFrom, toArray } from 'rxjs';
import { describe, expect, it } from 'vitest';

const rectangle = (x1, y1, x2, y2) => [[x1, y1, x2, y1, x2, y2, x1, y2]];

function flat(width, height, instances = [], rest = {}) {
  const data = Uint8Array.from({ length: 3 * width * height }, (_, i) => [10, 20, 30][i % 3]);
  return createSample({ picture: { kind: 'raw', width, height, data }, instances, ...rest });
}

const wide = flat(10, 2, [{ id: 'a', label: 0, categoryId: 17, shape: rectangle(7, 0, 10, 1) }], { imageId: 1 });
const empty = flat(1, 1, [], { imageId: 2 });
const tall = flat(
  2,
  3,
  [
    { id: 'b', label: 1, categoryId: 18, shape: rectangle(0, 1, 1, 3) },
    { id: 'c', label: 0, categoryId: 17, shape: rectangle(0, 0, 2, 1), crowd: true },
  ],
  { imageId: 3, file: 'tall.png' },
);
const normalized = (sample, mean = [10, 10, 10]) => ({
  ...sample,
  normalization: { mean, std: [2, 5, 10], order: 'bgr' },
});

async function batchOf(samples, options = {}, { transforms = identity, ...seeding } = {}) {
  const batches = from(samples).pipe(seeded(0, seeding), transforms, collate({ batchSize: 9, ...options }), toArray());
  return (await lastValueFrom(batches))[0];
}

const values = ({ data }) => [...data];
const grids = ({ data, dims: [, height, width] }) =>
  [...data]
    .map((on) => '.#'[on])
    .join('')
    .match(new RegExp(`.{${height * width}}`, 'g'))
    .map((mask) => mask.match(new RegExp(`.{${width}}`, 'g')).join('/'));

describe('a batch', () => {
  it('holds images of mixed sizes with their instances in order', async () => {
    const batch = await batchOf([wide, empty, tall], { stride: 4, masks: 'dense' });
    expect(batch.images).toMatchObject({ type: 'uint8', dims: [3, 3, 4, 12] });
    expect(values(batch.sizes)).toEqual([2, 10, 1, 1, 3, 2]);
    expect(values(batch.offsets)).toEqual([0, 1, 1, 3]);
    expect(values(batch.slots)).toEqual([0, 1, 2]);
    expect(values(batch.boxes)).toEqual([7, 0, 10, 1, 0, 1, 1, 3, 0, 0, 2, 1]);
    expect([values(batch.labels), values(batch.crowd)]).toEqual([
      [0, 1, 0],
      [0, 0, 1],
    ]);
    expect([batch.imageIds, batch.annotationIds]).toEqual([
      [1, 2, 3],
      ['a', 'b', 'c'],
    ]);
    expect(grids(batch.masks).slice(0, 2)).toEqual([
      '.......###../............/............/............',
      '............/#.........../#.........../............',
    ]);
  });

  it.each([1, 3])('has the same masks as bytes, bits and runs at stride %i', async (maskStride) => {
    const as = (masks) => batchOf([wide, empty, tall], { masks, maskStride });
    const [{ masks }, { maskBits }, { maskRuns, maskOffsets }] = await Promise.all(['dense', 'bits', 'rle'].map(as));
    const [count, height, width] = masks.dims;
    expect(maskBits.dims).toEqual([count, height, Math.ceil(width / 8)]);
    const bit = (_, i) =>
      (maskBits.data[Math.floor(i / width) * maskBits.dims[2] + ((i % width) >> 3)] >> ((i % width) % 8)) & 1;
    expect(masks.data.map(bit)).toEqual(masks.data);
    const runs = (n) => maskRuns.data.slice(maskOffsets.data[n], maskOffsets.data[n + 1]);
    expect([0, 1, 2].flatMap((n) => [...toBitmap({ width, height, counts: runs(n) })])).toEqual(values(masks));
  });

  it('samples a strided mask at cell centres, and never leaves one empty', async () => {
    const sample = flat(9, 3, [
      { label: 0, shape: rectangle(2, 0, 8, 3) },
      { label: 0, shape: rectangle(3, 0, 4, 1) },
    ]);
    expect(grids((await batchOf([sample], { masks: 'dense', maskStride: 3 })).masks)).toEqual(['.##', '.#.']);
  });

  it('fills the box of an instance that has no mask, with a warning', async () => {
    const tally = createTally();
    const sample = flat(4, 1, [
      { label: 0, box: [1, 0, 3, 1] },
      { label: 0, box: [3.1, 0, 3.2, 1] },
    ]);
    expect(grids((await batchOf([sample], { masks: 'dense' }, { tally })).masks)).toEqual(['.##.', '...#']);
    expect(tally.warnings.MASK_FROM_BOX.count).toBe(2);
  });

  it.each([
    ['dense', { masks: [0, 2, 9] }],
    ['bits', { maskBits: [0, 2, 2] }],
    ['rle', { maskRuns: [0], maskOffsets: [1] }],
  ])('keeps its shapes with no instances, as %s', async (masks, expected) => {
    const tensors = tensorsOf(await batchOf([flat(9, 2, [], { keypointCount: 17 })], { masks }));
    const dims = Object.fromEntries(Object.entries(tensors).map(([name, tensor]) => [name, tensor.dims]));
    expect(dims).toMatchObject({ boxes: [0, 4], labels: [0], crowd: [0], keypoints: [0, 17, 3], ...expected });
  });

  it.each([
    ['xywh', [7, 0, 3, 1]],
    ['cxcywh', [8.5, 0.5, 3, 1]],
    ['relative-xyxy', [0.7, 0, 1, 0.5]],
    ['relative-cxcywh', [0.85, 0.25, 0.3, 0.5]],
  ])('gives boxes as %s', async (boxes, expected) => {
    expect((await batchOf([wide], { boxes, size: 16 })).boxes.data).toEqual(Float32Array.from(expected));
  });

  it('gives labels from one or as ids, and can drop crowds', async () => {
    const tally = createTally();
    expect(values((await batchOf([tall], { labels: 'from-one' })).labels)).toEqual([2, 1]);
    expect(values((await batchOf([tall], { labels: 'id', crowds: 'drop' }, { tally })).labels)).toEqual([18]);
    expect(tally.droppedInstances).toEqual({ crowd: 1 });
  });

  it('pads with 0 after normalising, or leaves normalising to the consumer', async () => {
    const options = { layout: 'hwc', size: { width: 2, height: 1 } };
    const done = await batchOf([normalized(empty)], options);
    expect(values(done.images)).toEqual([10, 2, 0, 0, 0, 0].map((value) => expect.closeTo(value, 5)));
    const deferred = await batchOf([normalized(empty)], { ...options, deferNormalization: true });
    expect(deferred.images.data).toEqual(Uint8Array.of(30, 20, 10, 0, 0, 0));
    expect([done.format.normalized, deferred.format.normalized]).toEqual([true, false]);
  });

  it('takes tensors from hooks, as copies that it may give away', async () => {
    const kept = new Float32Array(1 << 15).fill(1);
    const hook = (samples, { canvas }) => ({
      anchors: { type: 'float32', data: kept, dims: [kept.length] },
      seen: { type: 'int32', data: Int32Array.of(samples.length, canvas.width), dims: [2] },
    });
    const batch = await batchOf([wide, tall], { hooks: [hook] });
    expect(values(batch.extra.seen)).toEqual([2, 10]);
    batch.release();
    expect([batch.extra.anchors.data.length, kept.length]).toEqual([0, 1 << 15]);
  });
});

describe('refusals', () => {
  const hook = (name, length) => () => ({ [name]: { type: 'uint8', data: new Uint8Array(length), dims: [1] } });

  it.each([
    [/does not fit the fixed canvas of 2x2.*tall\.png/, [tall], { size: 2 }],
    [/uint8 cannot hold normalised values/, [normalized(empty)], { dtype: 'uint8' }],
    [/normalised the same way/, [normalized(empty), normalized(empty, [1, 2, 3])], {}],
    [
      /8 masks of 2x3.*`masks: .rle.`.*tall\.png/,
      [tall, { ...tall, instances: Array(6).fill(tall.instances[0]) }],
      { masks: 'dense', maxBytes: 50 },
    ],
    [
      /category id cat is not an int32/,
      [flat(1, 1, [{ label: 0, categoryId: 'cat', box: [0, 0, 1, 1] }])],
      { labels: 'id' },
    ],
    [/already has a tensor boxes/, [empty], { hooks: [hook('boxes', 1)] }],
    [/data of that type and length/, [empty], { hooks: [hook('mine', 2)] }],
  ])('%s', async (message, samples, options) => {
    await expect(batchOf(samples, options)).rejects.toThrow(message);
  });

  it('come for options when the collator is made', () => {
    expect(() => collator({ mask: 'dense' })).toThrow('unknown option mask');
    expect(() => collator().with({ layout: 'CHW' })).toThrow('layout must be one of chw, hwc');
    expect(() => collator({ size: 550, stride: 32 })).toThrow('a multiple of the stride');
  });
});

describe('skipEmpty', () => {
  const onlyCrowds = { ...tall, instances: tall.instances.slice(1) };

  it('leaves out and counts samples with nothing but crowds', async () => {
    const tally = createTally();
    expect((await batchOf([empty, wide, onlyCrowds], {}, { transforms: skipEmpty(), tally })).imageIds).toEqual([1]);
    expect(tally.skippedSamples).toEqual({ empty: 2 });
  });

  it('passes everything in evaluation', async () => {
    expect((await batchOf([empty, wide], {}, { transforms: skipEmpty(), evaluation: true })).imageIds).toEqual([2, 1]);
  });
});

describe('padInstances', () => {
  it('pads with -1, and refuses to lose an instance', async () => {
    const batch = await batchOf([wide, empty, tall], { masks: 'dense' });
    const padded = padInstances(batch, 3);
    expect(values(padded.labels)).toEqual([0, -1, -1, -1, -1, -1, 1, 0, -1]);
    expect(values(padded.boxes).slice(0, 8)).toEqual([7, 0, 10, 1, -1, -1, -1, -1]);
    expect(padded.masks.dims).toEqual([3, 3, 3, 10]);
    expect(padded.masks.data.slice(6 * 30, 8 * 30)).toEqual(batch.masks.data.slice(30));
    expect(padInstances(batch).boxes.dims).toEqual([3, 2, 4]);
    expect(() => padInstances(batch, 1)).toThrow(/2 instances.*image 3/);
  });
});
