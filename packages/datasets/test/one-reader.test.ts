import { createSample, type Sample } from '@maskline/core';
import { addCocoAnnotations } from '@maskline/rle-io';
import { describe, expect, it } from 'vitest';
import { areasOf, cocoText, errorOf, openText, SQUARE } from './support.js';

type Entry = Record<string, unknown>;

const instancesOf = (sample: Sample) =>
  sample.instances.map(({ id, label, categoryId, crowd, box, keypoints }, i) => {
    return { id, label, categoryId, crowd, box, keypoints, area: areasOf(sample)[i] };
  });

async function throughDataset(entry: Entry) {
  const dataset = await openText(cocoText([entry, { id: 2, image_id: 2 }], [{}, {}]));
  return { instances: instancesOf(dataset.get(0)), warnings: dataset.findings.map(({ code }) => code) };
}

function throughStream(entry: Entry) {
  const image = createSample({ picture: { kind: 'encoded', file: 'a.png', width: 8, height: 8 }, imageId: 1 });
  const annotation = { id: 1, category_id: 1, bbox: [1, 1, 3, 3], ...entry };
  const sample = addCocoAnnotations(image, [annotation], { categories: [{ id: 1 }] });
  return { instances: instancesOf(sample), warnings: Object.keys(sample.context.tally.warnings) };
}

const rle = (counts: unknown, size: unknown = [8, 8]) => ({ segmentation: { size, counts } });
const PLAIN = { id: 1, label: 0, categoryId: 1, crowd: false, box: [1, 1, 4, 4] };

describe.each([throughDataset, throughStream])('an awkward annotation %o', (read) => {
  it.each<[Entry, Entry | undefined, ...string[]]>([
    ...[1, true, '1', 'true', 'True'].map((iscrowd): [Entry, Entry] => [{ iscrowd }, { crowd: true }]),
    ...[0, false, null, '0', 'False', ''].map((iscrowd): [Entry, Entry] => [{ iscrowd }, {}]),
    ...[undefined, null, []].map((bbox): [Entry, Entry] => [{ bbox, segmentation: [SQUARE] }, { area: 9 }]),
    ...[null, [], [[]], '', {}].map((segmentation): [Entry, Entry] => [{ segmentation }, {}]),
    ...[null, [], ''].map((keypoints): [Entry, Entry] => [{ keypoints }, {}]),
    [{ bbox: ['1', ' 1.0', '3e0', 3] }, {}],
    [{ bbox: [6, 1, 10.6, 3] }, { box: [6, 1, 8, 4] }],
    [{ bbox: [5, 5, 0, 3], segmentation: [SQUARE] }, { area: 9 }, 'BOX_REBUILT'],
    [{ bbox: [5, 5, -2, 3] }, undefined, 'BOX_DROPPED'],
    [{ bbox: [5, 5, -2, 3], category_id: 9 }, undefined, 'BOX_DROPPED'],
    [{ bbox: undefined }, undefined, 'BOX_DROPPED'],
    [{ bbox: [], segmentation: [], iscrowd: 2, keypoints: [1] }, undefined, 'BOX_DROPPED'],
    [{ segmentation: [SQUARE.map(String)] }, { area: 9 }],
    [{ segmentation: SQUARE.map(String) }, { area: 9 }, 'FLAT_POLYGON'],
    [rle(['9', '2', '53'], ['8', '8']), { area: 2 }],
    [
      { bbox: [1, 3, 6, 2], attributes: { occluded: false, rotation: 90 } },
      { box: [3, 1, 5, 7], area: 12 },
    ],
    [{ bbox: [1, 3, 6, 2], attributes: { rotation: '270' } }, { box: [3, 1, 5, 7], area: 12 }, 'BOX_TURNED'],
    [{ segmentation: [SQUARE], attributes: { occluded: false, rotation: 30 } }, { area: 9 }],
    [{ attributes: { occluded: false, rotation: 0 } }, {}],
    [{ category_id: '1' }, {}, 'ID_TYPE_MISMATCH'],
    [{ id: 'a1', area: 'wrong' }, { id: 'a1' }],
    [{ segmentation: SQUARE }, { area: 9 }, 'FLAT_POLYGON'],
    [{ segmentation: [[6, 1, 6, 5], SQUARE] }, { area: 9 }, 'SHORT_POLYGON'],
    [rle([9, 2, 53]), { area: 2 }],
    [rle([9, 2]), { area: 2 }, 'SHORT_RUNS'],
    [rle("b'92e1'"), { area: 2 }, 'BYTES_REPR'],
    [rle([], null), {}],
    [{ segmentation: [rle('92e1').segmentation] }, { area: 2 }, 'WRAPPED_RLE'],
    [{ keypoints: ['2', '3', '2', null, null, 0, 4, 4, -1] }, { keypoints: [2.5, 3.5, 2, 0, 0, 0, 0, 0, 0] }],
  ])('is read: %j', async (entry, changes, ...warnings) => {
    expect(await read(entry)).toEqual({ instances: changes ? [{ ...PLAIN, ...changes }] : [], warnings });
  });

  it.each<[Entry, string, RegExp]>([
    [{ bbox: [1, 1, 3] }, 'BAD_BOX', /is \[1, 1, 3\]/],
    [{ bbox: [1, 1, null, '3,5'] }, 'BAD_BOX', /is \[1, 1, null, "3,5"\]/],
    [{ iscrowd: 2 }, 'BAD_CROWD', /is 2/],
    [{ category_id: 9 }, 'UNKNOWN_CATEGORY', /9/],
    [{ category_id: undefined }, 'UNKNOWN_CATEGORY', /category/],
    [{ segmentation: [[...SQUARE, 1]] }, 'BAD_POLYGON', /9 numbers/],
    [{ segmentation: 5 }, 'BAD_SEGMENTATION', /is 5/],
    [rle('426', [3, 4]), 'SIZE_MISMATCH', /another size/],
    [rle('92e1', null), 'BAD_RLE', /size must be/],
    [rle([9, 2, 60]), 'BAD_RLE', /71.*64/],
    [{ keypoints: [1, 2] }, 'BAD_KEYPOINTS', /a list of 2/],
    [{ keypoints: [1, 2, 2, 1, null, 2] }, 'BAD_KEYPOINTS', /point 2 is \[1, null, 2\]/],
    [{ keypoints: [1, 2, null] }, 'BAD_KEYPOINTS', /point 1/],
  ])('is refused: %j', async (entry, code, message) => {
    const expected = { code, kind: 'data', imageId: 1, annotationId: 1, reason: expect.stringMatching(message) };
    expect(await errorOf(() => read(entry))).toMatchObject(expected);
  });
});
