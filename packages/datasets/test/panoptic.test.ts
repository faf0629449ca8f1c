import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkDataset, type DatasetOptions, openDataset } from '@maskline/datasets';
import { openForWriting, writeDataset } from '@maskline/datasets/writers';
import { describe, expect, it } from 'vitest';
import { mapOf, painted, V } from './map-support.js';
import { boxesOf, cocoText, codesOf, errorOf, type Files, folderOf, image, namesOf, openFiles } from './support.js';

const PHOTO = await image(5, 1);
const [SKY, CAT, CATS] = [70_000, 3, 258];
const colorOf = (id: number) => [id % 256, Math.floor(id / 256) % 256, Math.floor(id / 65536)];
const idMap = (...ids: number[]) => mapOf([ids.map(colorOf)]);
const SEGMENTS = [
  { id: SKY, category_id: 9, iscrowd: 0, bbox: [0, 0, 2, 1], area: 2 },
  { id: CAT, category_id: 1, iscrowd: 0, bbox: [2, 0, 1, 1], area: 1 },
  { id: CATS, category_id: 1, iscrowd: 1, bbox: [4, 0, 1, 1], area: 1 },
];
const JSON_NAME = 'annotations/panoptic_val.json';

/** Two images with the same segments. `first` is laid over the first one's annotation. */
function filesOf(first: object = {}, info: object = {}): Files {
  const names = ['a.png', 'b.png'];
  const text = JSON.stringify({
    info,
    images: names.map((name, id) => ({ id, file_name: name, width: 5, height: 1 })),
    annotations: names.map((name, id) => ({
      image_id: id,
      file_name: name,
      segments_info: SEGMENTS,
      ...(id === 0 && first),
    })),
    categories: [
      { id: 1, name: 'cat', isthing: 1 },
      { id: 9, name: 'sky', isthing: 0 },
    ],
  });
  const pictures = names.flatMap((name) => [
    [`val/${name}`, PHOTO],
    [`annotations/panoptic_val/${name}`, idMap(SKY, SKY, CAT, 0, CATS)],
  ]);
  return { [JSON_NAME]: text, ...Object.fromEntries(pictures) };
}

describe('COCO panoptic', () => {
  it.each(['.', JSON_NAME])('is worked out from %s, wherever its annotations start', async (path) => {
    const dataset = await openFiles(filesOf({}, { description: ' '.repeat(2 ** 17) }), { fields: ['area'] }, path);
    const sample = dataset.get(1);
    expect([painted(sample, 'id'), codesOf(dataset)]).toEqual([[SKY, SKY, CAT, V, CATS], []]);
    expect(dataset.categories).toEqual([
      { id: 1, name: 'cat' },
      { id: 9, name: 'sky', stuff: true },
    ]);
    expect(sample.instances.slice(0, 3).map(({ stuff, crowd, fields }) => [stuff, crowd, fields?.area])).toEqual([
      [true, false, 2],
      [undefined, false, 1],
      [undefined, true, 1],
    ]);
    expect(dataset.summary(1)).toMatchObject({ labels: [1, 0, 0], file: expect.stringMatching(/[\\/]val.b\.png$/) });
  });

  it("is written as instances, with the file's and the segments' other keys", async () => {
    const files = filesOf({ segments_info: SEGMENTS.map((segment) => ({ ...segment, by: 'x' })) }, { year: 2018 });
    const out = folderOf({});
    const { warnings } = await writeDataset(await openForWriting(folderOf(files)), { out });
    const { info, annotations } = JSON.parse(readFileSync(join(out, 'instances.json'), 'utf8'));
    expect(info.year).toBe(2018);
    expect(annotations.map(({ by }: { by?: string }) => by)).toEqual(['x', 'x', 'x', undefined, undefined, undefined]);
    expect(Object.keys(annotations[0])).not.toContain('segments_info');
    expect(warnings).toMatchObject({ STUFF_AS_OBJECT: { count: 2 }, VOID_NOT_WRITTEN: { count: 2 } });
  });

  it('gives way to instances in the same folder, unless it is asked for', async () => {
    const files = { ...filesOf(), 'annotations/instances_val.json': cocoText([{}]) };
    expect(namesOf(await openFiles(files))).toEqual(['cat']);
    expect(namesOf(await openFiles(files, { format: 'panoptic', split: 'val' }))).toEqual(['cat', 'sky']);
    const error = await errorOf(() => openFiles(files, { format: 'panoptic' }, 'annotations/instances_val.json'));
    expect(error.reason).toMatch(/segments_info/);
  });

  it('leaves out categories, or reads boxes without the maps', async () => {
    const cats = await openFiles(filesOf(), { selectCategories: ['cat'] });
    expect(painted(cats.get(0))).toEqual([null, null, 1, V, 1]);
    const boxes = await openFiles({ [JSON_NAME]: filesOf()[JSON_NAME] }, { ignoreMasks: true });
    expect(boxesOf(boxes.get(0)).map(([left, , right]) => `${left}-${right}`)).toEqual(['0-2', '2-3', '4-5']);
  });

  it('takes its PNGs from `maps`, and never for the images', async () => {
    const map = idMap(SKY, SKY, CAT, 0, CATS);
    const folder = folderOf({ 'labels.json': filesOf()[JSON_NAME], 'ids/a.png': map, 'ids/b.png': map });
    expect((await errorOf(() => openDataset(folder))).reason).toMatch(/`maps`/);
    const options: DatasetOptions = { maps: join(folder, 'ids') };
    expect(codesOf(await openDataset(folder, options))).toContain('error MISSING_IMAGE 2');
  });

  const MAP = 'annotations/panoptic_val/a.png';
  it.each<[string, object, Files?]>([
    ['error UNLISTED_VALUE 1', { segments_info: SEGMENTS.slice(1) }],
    ['error BAD_ANNOTATION 1', { segments_info: [...SEGMENTS, SEGMENTS[0]] }],
    ['error BAD_ANNOTATION 1', { segments_info: [{ id: 0, category_id: 1 }] }],
    ['error UNKNOWN_CATEGORY 1', { segments_info: [{ id: CAT, category_id: 2 }] }],
    ['error MISSING_MAP 1', { file_name: 'c.png' }],
    ['error OUTSIDE_FOLDER 1', { file_name: '../../val/a.png' }],
    ['error SIZE_MISMATCH 1', {}, { [MAP]: idMap(SKY) }],
    ['warning EMPTY_MASK 1', {}, { [MAP]: idMap(SKY, SKY, CAT, 0, 0) }],
  ])('reports %s, case %#', async (finding, first, files) => {
    const report = await checkDataset(folderOf({ ...filesOf(first), ...files }));
    expect([report.format, codesOf(report)]).toEqual(['panoptic', [finding]]);
  });
});
