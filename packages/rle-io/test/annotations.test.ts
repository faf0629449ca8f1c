import { applyTransform, createSample, fillMask, mirrorX, place, scaling, translation } from '@maskline/core';
import { fillPolygons } from '@maskline/masks';
import { addCocoAnnotations, type CocoAnnotationInput, readAnnotations } from '@maskline/rle-io';
import { toCocoAnnotations, writeAnnotations } from '@maskline/rle-io';
import { lastValueFrom, of } from 'rxjs';
import { describe, expect, it } from 'vitest';

const SQUARE = [1, 1, 4, 1, 4, 4, 1, 4];
const categories = [{ id: 18 }, { id: 3 }];
const blank = () =>
  createSample({
    picture: { kind: 'raw', width: 10, height: 8, data: new Uint8Array(240) },
    imageId: 'a1',
    file: 'a.jpg',
  });
const annotated = (...annotations: CocoAnnotationInput[]) =>
  addCocoAnnotations(blank(), annotations, { categories, labelOrder: 'id', keypointMirror: [1, 0, 2] });

const MIXED = [
  { id: 9007199254740993n, category_id: 18, bbox: [1, 1, 3.1, 3], segmentation: [SQUARE] },
  { id: 2, category_id: 3, iscrowd: 1, segmentation: { size: [8, 10], counts: [9, 2, 69] } },
  { id: 3, category_id: 3, iscrowd: false, segmentation: { size: [8, 10], counts: '92U2' } },
  { id: 4, category_id: 3, bbox: [7, 2, 10.6, 2], segmentation: null, keypoints: [9, 2, 2, 7, 3, 1, 5, 5, 0] },
];

describe('annotations in and out', () => {
  it('keep ids, boxes, masks, crowds and keypoints, with the forms mixed', () => {
    const sample = annotated(...MIXED);
    expect(sample.instances.map(({ label }) => label)).toEqual([1, 0, 0, 0]);
    expect(sample.instances[3].keypoints).toEqual([9.5, 2.5, 2, 7.5, 3.5, 1, 0, 0, 0]);
    const common = { image_id: 'a1', category_id: 3, iscrowd: 0 };
    const dot = { ...common, bbox: [1, 1, 1, 2], area: 2 };
    expect(toCocoAnnotations(sample, { form: 'polygons' })).toEqual([
      { ...common, ...MIXED[0], area: 9 },
      { ...dot, ...MIXED[1] },
      { ...dot, id: 3, segmentation: [[2, 1, 2, 3, 1, 3, 1, 1]] },
      {
        ...common,
        id: 4,
        bbox: [7, 2, 3, 2],
        area: 6,
        segmentation: [],
        keypoints: [9, 2, 2, 7, 3, 1, 0, 0, 0],
        num_keypoints: 2,
      },
    ]);
  });

  it('follow a flip, and can be numbered afresh', () => {
    const sample = annotated(...MIXED);
    const written = toCocoAnnotations(place(sample, mirrorX(10), sample), { imageId: 5, firstId: 10 });
    expect(written.map(({ id, image_id }) => `${image_id}/${id}`)).toEqual(['5/10', '5/11', '5/12', '5/13']);
    expect(written[1]).toMatchObject({ bbox: [8, 1, 1, 2], segmentation: { size: [8, 10], counts: 'Q22=' } });
    expect(written[3].keypoints).toEqual([2, 3, 1, 0, 2, 2, 0, 0, 0]);
  });

  it('keep moved vertices, but trace a polygon that a crop has cut', () => {
    const sample = annotated(MIXED[0]);
    const [enlarged] = toCocoAnnotations(place(sample, scaling(2), { width: 20, height: 16 }), { form: 'polygons' });
    expect(enlarged.segmentation).toEqual([SQUARE.map((value) => 2 * value)]);
    const restored = place(place(sample, translation(-2, 0), sample), translation(2, 0), sample);
    const [cut] = toCocoAnnotations(restored, { form: 'polygons' });
    expect(cut.area).toBe(6);
    expect(fillPolygons(cut.segmentation as number[][], sample)).toEqual(fillMask(restored.instances[0].mask!, sample));
  });

  it.each([0, -2])('rebuild a box of width %d from its mask, or drop it', (width) => {
    const bad = { category_id: 3, bbox: [5, 5, width, 3] };
    const { instances, context } = annotated({ ...bad, id: 1 }, { ...bad, id: 2, segmentation: SQUARE });
    expect(instances).toMatchObject([{ id: 2, box: [1, 1, 4, 4] }]);
    expect(context.tally.droppedInstances).toEqual({ 'empty-box': 1 });
    expect(context.tally.warnings).toMatchObject({
      BOX_DROPPED: { count: 1 },
      BOX_REBUILT: { count: 1 },
      FLAT_POLYGON: { count: 1 },
    });
  });

  it.each([
    [{ category_id: 4 }, 'UNKNOWN_CATEGORY'],
    [{ bbox: [0, 0, NaN, 1] }, 'BAD_BOX'],
    [{ segmentation: [[...SQUARE, 1]] }, 'BAD_POLYGON'],
    [{ keypoints: [1, 2] }, 'BAD_KEYPOINTS'],
    [{ iscrowd: 2 }, 'BAD_CROWD'],
  ])('name the file and the ids for %j', (fault, code) => {
    const message = expect.stringContaining('(a.jpg, image "a1", annotation 7)');
    expect(() => annotated({ ...MIXED[0], id: 7, ...fault })).toThrow(expect.objectContaining({ code, message }));
  });

  it('may hold typed arrays, and must be objects', () => {
    const typed = {
      category_id: 3,
      bbox: Float32Array.of(1, 1, 2, 2),
      keypoints: Int32Array.of(1, 1, 2, 0, 0, 0, 2, 2, 1),
    };
    const keypoints = [1.5, 1.5, 2, 0, 0, 0, 2.5, 2.5, 1];
    expect(annotated(typed).instances).toMatchObject([{ box: [1, 1, 3, 3], keypoints }]);
    expect(() => annotated(null as never)).toThrow(expect.objectContaining({ code: 'BAD_ANNOTATION', kind: 'data' }));
  });
});

describe('the operators', () => {
  it('read and write in a stream, with no annotations too', async () => {
    for (const lookUp of [() => MIXED, async () => MIXED, () => []]) {
      const stream = of(blank()).pipe(readAnnotations(lookUp, { categories }), writeAnnotations({ form: 'rle' }));
      const { sample, annotations } = await lastValueFrom(stream);
      expect(annotations).toEqual(toCocoAnnotations(annotated(...(await lookUp())), { form: 'rle' }));
      expect(sample.instances).toHaveLength(annotations.length);
    }
  });

  it('refuse a sample that has moved', async () => {
    const read = readAnnotations(() => MIXED, { categories });
    const flipped = place(blank(), mirrorX(10), blank());
    await expect(applyTransform(read, flipped)).rejects.toMatchObject({ code: 'ALREADY_MOVED' });
  });

  it('check their options when they are made', () => {
    expect(() => readAnnotations(() => [], { categories: [] })).toThrow(/categories must be/);
    expect(() => readAnnotations(() => [], { categories, keypointMirror: [1, 1] })).toThrow(/keypointMirror/);
    expect(() => writeAnnotations({ form: 'png' } as never)).toThrow(/form must be one of/);
    expect(() => writeAnnotations({ from: 'rle' } as never)).toThrow(/unknown option from/);
  });
});
