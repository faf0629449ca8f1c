import { join } from 'node:path';
import { checkDataset, openDataset } from '@maskline/datasets';
import { expect, it } from 'vitest';
import { areasOf, codesOf, errorOf, type Files, folderOf, idsOf, image, openFiles, PNG, samplesOf } from './support.js';

function pair(stem: string, id: number, annotation = {}, others = {}): Files {
  const entry = { image_id: id, width: 8, height: 8, file_name: `${stem.split('/').at(-1)}.png` };
  const annotations = [{ id, segmentation: { size: [8, 8], counts: [9, 3, 52] }, predicted_iou: 0.9, ...annotation }];
  return { [`${stem}.json`]: JSON.stringify({ image: entry, annotations, ...others }), [`${stem}.png`]: PNG };
}

it("opens SA-1B's folders as one dataset, with its ids and keys", async () => {
  const files = { ...pair('sa_000000/sa_7', 7), ...pair('sa_000000/sa_8', 8), ...pair('sa_000001/sa_9', 9) };
  const dataset = await openFiles(files, { fields: ['predicted_iou'] });
  expect([idsOf(dataset), codesOf(dataset), areasOf(dataset.get(2))]).toEqual([[7, 8, 9], [], [3]]);
  expect(dataset.get(2).instances).toMatchObject([{ id: 9, categoryId: 1, fields: { predicted_iou: 0.9 } }]);
});

it('has splits in folders, and leaves one file to the COCO reader', async () => {
  const folder = folderOf({ ...pair('train/a', 1), ...pair('train/b', 2), ...pair('val/c', 3), ...pair('val/d', 4) });
  expect(idsOf(await openDataset(folder, { split: 'val' }))).toEqual([3, 4]);
  expect((await checkDataset(folder)).format).toBe('segment-anything');
  expect((await checkDataset(join(folder, 'val/c.json'))).format).toBe('coco');
  expect((await errorOf(() => openDataset(folder, { format: 'coco' }))).reason).toContain("format: 'segment-anything'");
});

it("opens the mask generator's bare lists, which go by their images' names", async () => {
  const masks = JSON.stringify([{ segmentation: { size: [6, 8], counts: [7, 3, 38] }, predicted_iou: 0.9 }]);
  const png = await image(8, 6);
  const files = { 'masks/a.json': masks, 'masks/b.json': '[]', 'masks/order.json': '[2,1]' };
  const folder = folderOf({ ...files, 'images/a.png': png, 'images/b.png': png });
  for (const path of ['.', 'masks']) {
    const dataset = await openDataset(join(folder, path));
    expect(samplesOf(dataset).map(areasOf)).toEqual([[3], []]);
    expect(codesOf(dataset)).toEqual(['warning SIZE_FROM_HEADER 1', 'warning OTHER_FILE 1']);
  }
  const one = await checkDataset(join(folder, 'masks/a.json'));
  expect(one).toMatchObject({ format: 'segment-anything', annotations: 1, findings: [] });
});

it.each([
  [pair('b', 2, { segmentation: { size: [8, 8], counts: [99] } }), 'BAD_RLE'],
  [pair('b', 2, {}, { annotations: null }), 'BAD_ANNOTATION'],
  [pair('b', 2, {}, { categories: [{ id: 1, name: 'cat' }] }), 'NOT_INSTANCES'],
])('names the file that is bad, and reads the others: case %#', async (bad, code) => {
  const folder = folderOf({ ...pair('a', 1), ...bad });
  const dataset = await openDataset(folder);
  expect(await errorOf(() => dataset.get(1))).toMatchObject({ code, imageId: 2, file: join(folder, 'b.json') });
  expect(areasOf(dataset.get(0))).toEqual([3]);
});
