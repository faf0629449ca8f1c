import { join } from 'node:path';
import { createRandom, fillMask, isMasklineError, settle } from '@maskline/core';
import { encodeCounts } from '@maskline/masks';
import { describe, expect, it } from 'vitest';
import {
  areasOf,
  boxesOf,
  cocoText,
  codesOf,
  errorOf,
  openText,
  PNG,
  samplesOf,
  SQUARE,
  turnedJpeg,
} from './support.js';

const WIDE = { width: 4, height: 3 };
const rle = (counts: unknown, size = [3, 4]) => ({ size, counts });

describe('segmentations', () => {
  it('mixes the three forms, crowd or not', async () => {
    const forms = [[SQUARE], rle([9, 3, 52], [8, 8]), rle('93d1', [8, 8])];
    const annotations = [0, 1].flatMap((iscrowd) => forms.map((segmentation) => ({ segmentation, iscrowd })));
    const dataset = await openText(cocoText(annotations));
    expect(areasOf(dataset.get(0))).toEqual([9, 3, 3, 9, 3, 3]);
    expect(dataset.get(0).instances.map(({ crowd }) => crowd)).toEqual([false, false, false, true, true, true]);
    expect(codesOf(dataset)).toEqual([]);
  });

  it('keeps a compressed mask, backslashes and all', async () => {
    const counts =
      '\\`>>c5<F9I:F<Eg0YOo0QO8H7J3L5L2N2N2O1N2O1N2O1O1O001O000000O10001N100O2O0O2N2N1O2M3N3M2M3N3K5K5I7G9C>^Oa0E<F;G9F>@b\\>';
    const annotation = { bbox: undefined, segmentation: rle(counts, [200, 200]) };
    const sample = (await openText(cocoText([annotation], [{ width: 200, height: 200 }]))).get(0);
    expect([areasOf(sample), boxesOf(sample)]).toEqual([[5917], [[74, 26, 126, 175]]]);
    expect(encodeCounts(fillMask(sample.instances[0].mask!, sample).counts)).toBe(counts);
  });

  it.each([
    [rle('PQRQ2[1\\Y2f0gNVNRhMg2', [2400, 2400]), { width: 2400, height: 2400 }, 209, 'SHORT_RUNS'],
    [rle([4, 2]), WIDE, 2, 'SHORT_RUNS'],
    [rle("b'426'"), WIDE, 2, 'BYTES_REPR'],
    [[rle('426')], WIDE, 2, 'WRAPPED_RLE'],
    [[[6, 1, 6, 5], SQUARE], {}, 9, 'SHORT_POLYGON'],
    [[SQUARE, [6, 1, 6, 5]], {}, 9, 'SHORT_POLYGON'],
    [SQUARE, {}, 9, 'FLAT_POLYGON'],
    [[SQUARE, SQUARE.map((value) => value + 1)], {}, 14, undefined],
    [[[0, 0, 1e9, 1e9, 0, 8]], {}, 36, undefined],
    [[], {}, undefined, undefined],
    [null, {}, undefined, undefined],
    [undefined, {}, undefined, undefined],
  ])('reads %j', async (segmentation, size, area, warning) => {
    const dataset = await openText(cocoText([{ segmentation }], [size]));
    expect(areasOf(dataset.get(0))).toEqual([area]);
    expect(codesOf(dataset)).toEqual(warning ? [`warning ${warning} 1`] : []);
    for (const { examples } of dataset.findings) expect(examples).toEqual(['annotation 1, image 1']);
  });
});

describe('a bad annotation', () => {
  it.each([
    [{ segmentation: [[...SQUARE, 1]] }, 'BAD_POLYGON', /9 numbers/],
    [{ segmentation: [[1, 1, '=NaN', 1, 4, 4]] }, 'BAD_POLYGON', /NaN/],
    [{ segmentation: [Array(2_000_002).fill(1)] }, 'TOO_MANY_VERTICES', /1000000/],
    [{ segmentation: rle('426', [4, 3]) }, 'SIZE_MISMATCH', /swapped/],
    [{ segmentation: rle([4, 2, 9]) }, 'BAD_RLE', /15.*12/],
    [{ segmentation: rle([4, -2, 6]) }, 'BAD_RLE', /8.*12/],
    [{ segmentation: { counts: '426' } }, 'BAD_RLE', /size/],
    [{ bbox: [1, 1, '=Infinity', 2] }, 'BAD_BOX', /Infinity/],
    [{ iscrowd: 'maybe' }, 'BAD_CROWD', /maybe/],
    [{ keypoints: [1, '=NaN', 2] }, 'BAD_KEYPOINTS', /NaN/],
    [{ category_id: 9 }, 'UNKNOWN_CATEGORY', /9/],
  ])('spoils its own image alone: case %#', async (fault, code, message) => {
    const dataset = await openText(cocoText([{ id: 7, ...fault }, { image_id: 2 }], [WIDE, {}]));
    expect(codesOf(dataset)).toEqual([`error ${code} 1`]);
    const error = await errorOf(() => dataset.get(0));
    expect(error).toMatchObject({
      code,
      kind: 'data',
      imageId: 1,
      annotationId: 7,
      reason: expect.stringMatching(message),
    });
    expect(error.message).toMatch(/instances\.json/);
    expect(error.message).toMatch(/a\.png/);
    expect(dataset.summary(0)).toMatchObject({ imageId: 1, ...WIDE });
    expect(dataset.get(1).instances).toHaveLength(1);
  });

  it.each([{}, { bbox: [1] }])('of an unknown image stops the opening, unless it is skipped', async (fault) => {
    const text = cocoText([{}, { image_id: 5, ...fault }]);
    const error = await errorOf(() => openText(text));
    expect(error).toMatchObject({ code: 'UNKNOWN_IMAGE', kind: 'data', imageId: 5 });
    expect(error.message).toContain("`onError: 'skip'`");
    const skipped = await openText(text, { onError: 'skip' });
    expect(codesOf(skipped)).toContain('error UNKNOWN_IMAGE 1');
    expect(skipped.get(0).instances).toHaveLength(1);
  });

  it('gives a sample or a coded error, whatever value takes the place of another', async () => {
    const random = createRandom(5);
    const text = cocoText([
      { segmentation: [SQUARE], keypoints: [1, 1, 2] },
      { segmentation: rle([9, 3, 52], [8, 8]), iscrowd: 1 },
    ]);
    const places = [...text.matchAll(/(?<=[:,[])(\d+|"[\w.]*"(?!:)|\[[\d,]*\])/g)];
    const values = [
      'null',
      'NaN',
      '-1',
      '0',
      '0.5',
      '1e300',
      '99999999999999999999',
      '"x"',
      '""',
      '[]',
      '{}',
      '[[]]',
      'true',
    ];
    for (let round = 0; round < 400; round++) {
      const { index, 0: old } = random.pick(places);
      const mutated = text.slice(0, index) + random.pick(values) + text.slice(index + old.length);
      const outcome = await openText(mutated)
        .then((dataset) => samplesOf(dataset).map(settle))
        .catch((error) => error);
      expect(
        Array.isArray(outcome) || (isMasklineError(outcome) && outcome.kind === 'data'),
        `${mutated} ${outcome}`,
      ).toBe(true);
    }
  });
});

describe('ids', () => {
  it('are distinct, and returned as written', async () => {
    const written = ['=9007199254740992', '=9007199254740993', 'a1', 0, '0', -3];
    const annotations = written.map((id) => ({ id, image_id: id }));
    const dataset = await openText(
      cocoText(
        annotations,
        written.map((id) => ({ id })),
      ),
    );
    const expected = [9007199254740992n, 9007199254740993n, 'a1', 0, '0', -3];
    const read = samplesOf(dataset).map(({ source, instances }) => [source.imageId, ...instances.map(({ id }) => id)]);
    expect(read).toEqual(expected.map((id) => [id, id]));
    expect(codesOf(dataset)).toEqual([]);
  });

  it('may repeat among annotations', async () => {
    const dataset = await openText(cocoText([{ id: 7 }, { id: 7, image_id: 2, bbox: [0, 0, 2, 2] }], [{}, {}]));
    expect(samplesOf(dataset).map(boxesOf)).toEqual([[[1, 1, 4, 4]], [[0, 0, 2, 2]]]);
    expect(codesOf(dataset)).toEqual(['warning REPEATED_ANNOTATION_ID 1']);
  });

  it('may not repeat among images: skipping leaves out both', async () => {
    const text = cocoText([{}], [{}, { id: 1 }, {}]);
    expect(await errorOf(() => openText(text))).toMatchObject({ code: 'REPEATED_IMAGE_ID', imageId: 1 });
    const dataset = await openText(text, { onError: 'skip' });
    for (const index of [0, 1]) expect(() => dataset.get(index)).toThrow(/several images/);
    expect(dataset.get(2).source.imageId).toBe(3);
  });

  it('join "12" with 12', async () => {
    const dataset = await openText(cocoText([{ image_id: '12' }, { image_id: 12, category_id: '1' }], [{ id: 12 }]));
    expect(dataset.get(0).instances.map(({ id, categoryId }) => [id, categoryId])).toEqual([
      [1, 1],
      [2, 1],
    ]);
    expect(codesOf(dataset)).toEqual(['warning ID_TYPE_MISMATCH 2']);
  });
});

describe('boxes', () => {
  it.each([[[5, 5, 0, 3]], [[5, 5, -2, 3]]])('rebuilds %j from its mask, or drops it', async (bbox) => {
    const dataset = await openText(cocoText([{ bbox, segmentation: [SQUARE] }, { bbox }]));
    expect(boxesOf(dataset.get(0))).toEqual([[1, 1, 4, 4]]);
    expect(codesOf(dataset)).toEqual(['warning BOX_REBUILT 1', 'warning BOX_DROPPED 1']);
  });

  it('are cut at the edge', async () => {
    const dataset = await openText(cocoText([{ bbox: [190, 10, 10.6, 20] }], [{ width: 200, height: 100 }]));
    expect(boxesOf(dataset.get(0))).toEqual([[190, 10, 200, 30]]);
  });

  it('need nothing that can be worked out, and ignore NaN where it is unused', async () => {
    const annotation = { bbox: undefined, segmentation: [SQUARE], iscrowd: false, area: '=NaN', score: '=-Infinity' };
    const dataset = await openText(cocoText([annotation], [{ width: '=848.0' }]));
    expect(dataset.get(0)).toMatchObject({ width: 848, instances: [{ box: [1, 1, 4, 4], crowd: false }] });
    expect(codesOf(dataset)).toEqual([]);
  });
});

describe('files', () => {
  it('may have their keys in any order, and a byte order mark', async () => {
    const text = cocoText([{ segmentation: rle('426') }], [WIDE]);
    const { images, annotations, categories } = JSON.parse(text);
    const dataset = await openText(`\ufeff${JSON.stringify({ annotations, categories, images })}`);
    expect(areasOf(dataset.get(0))).toEqual([2]);
  });

  it.each([
    ['sub\\deep\\b c.png', 'sub/deep/b c.png'],
    ['caf\u00e9.png', 'cafe\u0301.png'],
    ['cafe\u0301.png', 'caf\u00e9.png'],
    ['sub/../..b.png', '..b.png'],
  ])('are found by the name %j', async (written, onDisk) => {
    const dataset = await openText(cocoText([{}], [{ file_name: written, width: -1 }]), {}, { [onDisk]: PNG });
    expect(dataset.get(0).width).toBe(8);
  });

  it.each(['../a.png', '..\\a.png', 'sub/../../a.png', '/elsewhere/a.png', 'C:\\a.png'])(
    'may not be at %s',
    async (name) => {
      const text = cocoText([{}], [{ file_name: name }, {}]);
      const error = await errorOf(async () => (await openText(text)).get(0));
      expect(error).toMatchObject({ code: 'OUTSIDE_FOLDER', message: expect.stringContaining('allowOutsideFiles') });
      expect((await openText(text, { allowOutsideFiles: true })).get(0).instances).toHaveLength(1);
    },
  );

  it('give the size where the annotations do not, upright unless EXIF is ignored', async () => {
    const files = { 'b.jpg': await turnedJpeg(40, 20, 6) };
    const unsized = [
      { file_name: 'b.jpg', width: undefined, height: undefined },
      { width: -1, height: -1 },
    ];
    const text = cocoText([{}], [...unsized, { file_name: 'gone.png', width: -1 }]);
    const dataset = await openText(text, {}, files);
    expect([dataset.get(0), dataset.get(1)]).toMatchObject([
      { width: 20, height: 40 },
      { width: 8, height: 8 },
    ]);
    expect(codesOf(dataset)).toEqual([
      'error MISSING_IMAGE 1',
      'warning SIZE_FROM_HEADER 3',
      'warning EXIF_AMBIGUOUS 1',
    ]);
    expect(() => dataset.get(2)).toThrow(join('/', 'gone.png'));
    const stored = await openText(text, { exif: 'ignore', whiteLevel: 4095 }, files);
    expect(stored.get(0).source.picture).toMatchObject({ width: 40, height: 20, exif: 'ignore', whiteLevel: 4095 });
  });

  it.each([
    [{ width: 60_000, height: 60_000 }, 'TOO_MANY_PIXELS'],
    [{ width: 8.5 }, 'BAD_SIZE'],
    [{ file_name: null }, 'BAD_IMAGE_ENTRY'],
  ])('are refused with %j', async (entry, code) => {
    const dataset = await openText(cocoText([{}], [entry, {}]));
    expect(await errorOf(() => dataset.get(0))).toMatchObject({ code, imageId: 1 });
  });
});
