import { checkDataset, type OpenDataset } from '@maskline/datasets';
import { describe, expect, it } from 'vitest';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
import { areasOf, codesOf, errorOf, type Files, folderOf, idsOf, labelsOf, LINE, namesOf } from './support.js';
import { cocoText, openFiles, PNG, samplesOf } from './support.js';

const CORNERS = [1, 1, 6, 1, 6, 3, 1, 3];
const line = (rest: string) => `${CORNERS.join(' ')} ${rest}\n`;
const SHIP = line('ship 0');
const filesOf = (text: string | Uint8Array): Files => ({ 'images/a.png': PNG, 'labelTxt/a.txt': text });
const cornersOf = (dataset: OpenDataset) =>
  samplesOf(dataset).flatMap(({ instances }) => instances.map(({ corners }) => corners));

describe('lines', () => {
  it('give corners, a polygon, a class and a difficulty', async () => {
    const text = `\ufeffimagesource:drawn\r\ngsd:0.5\r\n${line('ship 1')}\n${line('small vehicle')}${line('7\t2')}`;
    const dataset = await openFiles(filesOf(text), { fields: ['difficulty'], imageFields: ['gsd'] });
    const sample = dataset.get(0);
    expect([idsOf(dataset), namesOf(dataset), codesOf(dataset)]).toEqual([['a'], ['7', 'ship', 'small vehicle'], []]);
    expect([labelsOf(sample), areasOf(sample), sample.fields]).toEqual([[1, 2, 0], [10, 10, 10], { gsd: '0.5' }]);
    expect(sample.instances.map(({ fields }) => fields?.difficulty)).toEqual([1, 0, 2]);
    expect(cornersOf(dataset)).toEqual([CORNERS, CORNERS, CORNERS]);
  });

  it('keep their own corners when others are left out', async () => {
    const files = filesOf(`0 0 2 0 2 2 0 2 ship 1\n0 0 3 0 3 3 0 3 car 0\n${SHIP}`);
    const dataset = await openFiles(files, { difficult: 'drop', selectCategories: ['ship'], ignoreMasks: true });
    expect([cornersOf(dataset), areasOf(dataset.get(0))]).toEqual([[CORNERS], [undefined]]);
    const crowds = (await openFiles(files, { difficult: 'crowd' })).get(0).instances.map(({ crowd }) => crowd);
    expect(crowds).toEqual([true, false, false]);
  });

  it('that lie outside the image are told as boxes, not as masks', async () => {
    const report = await checkDataset(folderOf(filesOf('11 1 16 1 16 3 11 3 ship 0')));
    expect(codesOf(report)).toEqual(['warning BOX_OUTSIDE_IMAGE 1']);
  });

  it.each([
    ['1 1 6 3 6 1 1 3 ship 0', 'CROSSED_CORNERS', [CORNERS]],
    ['1 1 6 1 1 3 6 3 ship 0', 'CROSSED_CORNERS', [CORNERS]],
    ['1 1 2 2 3 3 4 4 ship 0', 'BOX_DROPPED', []],
    [SHIP + SHIP, 'REPEATED_LINE', [CORNERS]],
  ])('are mended with a warning: %s', async (text, code, corners) => {
    const dataset = await openFiles(filesOf(text));
    expect([codesOf(dataset), cornersOf(dataset)]).toEqual([[`warning ${code} 1`], corners]);
  });

  it.each([
    ['1 1 6 1 6 3 1 3', /has 8 values/],
    ['1,1,6,1,6,3,1,3,ship', /separate values with spaces/],
    ['1 1 6 1 6 3 ship 0', /"ship" is no coordinate/],
    ['1 1 6 1 6 3 1 1e30 ship 0', /no coordinate/],
    ['0 0.1 0.1 0.6 0.1 0.6 0.3 0.1 0.3', /fractions/],
    [line('ship 0.93'), /difficulty/],
    [line('2 2 ship 0'), /more than 8/],
    ['gsd:1', /no coordinate/],
  ])('make their image bad: %s', async (text, reason) => {
    const dataset = await openFiles({ ...filesOf(SHIP + text), 'images/b.png': PNG, 'labelTxt/b.txt': SHIP });
    const error = await errorOf(() => dataset.get(0));
    expect(error).toMatchObject({ code: 'BAD_DOTA_LINE', kind: 'data', reason: expect.stringMatching(reason) });
    expect([error.reason.includes('line 2'), dataset.get(1).instances.length]).toEqual([true, 1]);
  });
});

describe('folders', () => {
  it.each([
    ['train/labelTxt', 'train/images', '.'],
    ['train/labelTxt', 'train/images', 'train'],
    ['train/labelTxt-v1.5', 'train/images', 'train/labelTxt-v1.5'],
    ['train/labelTxt-v1.0/labelTxt', 'train/images/images', '.'],
    ['train/labelTxt-v1.5/DOTA-v1.5_train', 'train/images', 'train/labelTxt-v1.5/DOTA-v1.5_train'],
    ['train/annfiles', 'train/images', '.'],
    ['labelTxt/train', 'images/train', '.'],
    ['labelTxt/train', 'images/train', 'labelTxt/train'],
  ])('are recognised, and splits share their labels: %s, %s, %s', async (labels, images, path) => {
    const [otherLabels, otherImages] = [labels, images].map((folder) => folder.replaceAll('train', 'val'));
    const files = {
      [`${labels}/a.txt`]: SHIP,
      [`${images}/a.png`]: PNG,
      [`${otherLabels}/b.txt`]: line('car 0'),
      [`${otherImages}/b.png`]: PNG,
    };
    const dataset = await openFiles(files, path === '.' ? { split: 'train' } : {}, path);
    expect([idsOf(dataset), namesOf(dataset), labelsOf(dataset.get(0))]).toEqual([['a'], ['car', 'ship'], [1]]);
  });

  it.each([
    ['labels/', 'images/'],
    ['', ''],
  ])('need the format under other names: %j', async (labels, images) => {
    const dataset = await openFiles({ [`${labels}a.txt`]: SHIP, [`${images}a.png`]: PNG }, { format: 'dota' });
    expect(cornersOf(dataset)).toEqual([CORNERS]);
  });

  it("take the classes of Roboflow's data.yaml", async () => {
    const files = { ...filesOf(line('small-car 0')), 'data.yaml': 'train: images\nnames: [ship, small car]' };
    for (const path of ['.', 'data.yaml']) expect(labelsOf((await openFiles(files, {}, path)).get(0))).toEqual([1]);
    expect(codesOf(await openFiles({ ...files, ...filesOf(line('bus 0')) }))).toEqual(['error UNKNOWN_CATEGORY 1']);
  });

  it('give way to the labels that were converted from them', async () => {
    const folder = folderOf({ ...filesOf(SHIP), 'labels/a.txt': LINE });
    expect((await checkDataset(folder)).format).toBe('yolo');
    expect(await checkDataset(folder, { format: 'dota' })).toMatchObject({ format: 'dota', rotatedBoxes: 1 });
  });

  it('report what does not pair up', async () => {
    const files = { ...filesOf(SHIP), 'images/a.jpg': PNG, 'images/b.png': PNG, 'labelTxt/c.txt': SHIP };
    expect(codesOf(await openFiles(files)).sort()).toEqual([
      'error SHARED_LABEL_FILE 1',
      'warning LABELS_WITHOUT_IMAGE 1',
      'warning NO_LABEL_FILE 1',
    ]);
    expect((await errorOf(() => openFiles({ 'labelTxt/a.txt': SHIP }))).code).toBe('NO_IMAGES');
    expect((await errorOf(() => openFiles({ ...files, 'labelTxt-v1.5/a.txt': SHIP }))).code).toBe('AMBIGUOUS_DATASET');
    expect(codesOf(await openFiles(filesOf(new Uint8Array(2 ** 24 + 1))))).toEqual(['error FILE_TOO_LARGE 1']);
  });
});

it("gives YOLO's polygons corners, if every line has four points", async () => {
  const box = `0 ${CORNERS.map((value) => value / 8).join(' ')}\n`;
  const open = (text: string) => openFiles({ 'images/a.png': PNG, 'labels/a.txt': text });
  const oriented = await open(box);
  expect([cornersOf(oriented), areasOf(oriented.get(0))]).toEqual([[CORNERS], [10]]);
  for (const other of [LINE, '0 0 0 1 0 1 1'])
    expect(cornersOf(await open(box + other))).toEqual([undefined, undefined]);
});

it.each([false, true])(
  'gives turned boxes corners, and the upright ones among them, with ignoreMasks: %s',
  async (ignoreMasks) => {
    const boxes = [90, 0].map((rotation) => ({ bbox: [1, 3, 6, 2], attributes: { occluded: false, rotation } }));
    const objects = [Math.PI / 2, 0].map(
      (angle) =>
        `<object><name>a</name><robndbox><cx>4</cx><cy>4</cy><w>6</w><h>2</h><angle>${angle}</angle></robndbox></object>`,
    );
    const labelFiles: Files[] = [
      { 'a.json': cocoText(boxes) },
      { 'a.xml': `<annotation>${objects.join('')}</annotation>` },
    ];
    for (const files of labelFiles) {
      const corners = cornersOf(await openFiles({ ...files, 'a.png': PNG }, { ignoreMasks }));
      expect(corners.map((each) => each?.map(Math.round))).toEqual([
        [5, 1, 5, 7, 3, 7, 3, 1],
        [1, 3, 7, 3, 7, 5, 1, 5],
      ]);
    }
  },
);

describeShared('real files', () => {
  it.each([
    ['dota', 4],
    ['roboflow-forms/yolo_obb', 4],
    ['cvat-yolo/yolov8_oriented_boxes', 2],
  ])('%s', async (name, count) => {
    expect(await checkDataset(sharedPath(`exports/${name}`))).toMatchObject({
      annotations: count,
      rotatedBoxes: count,
    });
  });
});
