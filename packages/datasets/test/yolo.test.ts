import { join } from 'node:path';
import { type DatasetOptions, openDataset } from '@maskline/datasets';
import { describe, expect, it } from 'vitest';
import { areasOf, boxesOf, codesOf, errorOf, type Files, folderOf, image, labelsOf, turnedJpeg } from './support.js';

const PNG = await image(16, 8);
const LINES = '0 0.5 0.5 0.25 0.5\n1 0.0625 0.125 0.25 0.125 0.25 0.5 0.0625 0.5\n';
const BOXES = [
  [6, 2, 10, 6],
  [1, 1, 4, 4],
];
const NAMES = 'names: [cat, "007"]\n';
const YAML = `train: images/train\n${NAMES}`;
const TRAIN = { 'images/train/a.png': PNG, 'labels/train/a.txt': LINES };

const open = (files: Files, options?: DatasetOptions) => openDataset(folderOf(files), options);
const withLines = (lines: string | Uint8Array, yaml = YAML) =>
  open({ ...TRAIN, 'data.yaml': yaml, 'labels/train/a.txt': lines });

describe('YOLO', () => {
  it('reads boxes and polygons', async () => {
    const dataset = await withLines(LINES);
    const sample = dataset.get(0);
    expect([boxesOf(sample), areasOf(sample), labelsOf(sample)]).toEqual([BOXES, [undefined, 9], [0, 1]]);
    expect(dataset.categories).toEqual([
      { id: 0, name: 'cat' },
      { id: 1, name: '007' },
    ]);
    expect([sample.source.imageId, dataset.findings]).toEqual(['images/train/a.png', []]);
  });

  it.each([
    ['a byte order mark', `\ufeff${LINES}`],
    ['CRLF', LINES.replaceAll('\n', '\r\n')],
    ['CR', LINES.replaceAll('\n', '\r')],
    ['blank lines', `\n \n${LINES.replaceAll('\n', '  \n\n')}`],
    ['tabs', LINES.replaceAll(' ', '\t')],
    ["NumPy's numbers", LINES.replace(/[\d.]+/g, (number) => Number(number).toExponential(18))],
  ])('reads labels with %s', async (_, lines) => {
    expect((await withLines(lines)).fingerprint).toBe((await withLines(LINES)).fingerprint);
  });

  it.each<[string, Files, string[]?, DatasetOptions?]>([
    ['upper-case extensions', { 'data.YAML': YAML, 'images/train/a.PNG': PNG, 'labels/train/a.TXT': LINES }],
    [
      'accents spelled two ways',
      { 'data.yaml': YAML, 'images/train/\u00e9.png': PNG, 'labels/train/e\u0301.txt': LINES },
    ],
    [
      'a YAML file from Windows',
      { 'data.yaml': `\ufefftrain: images\\train\r\nnames:\r\n  1: b\r\n  0: a\r\n`, ...TRAIN },
    ],
    ["another machine's path", { 'data.yaml': `path: /elsewhere/pets\n${YAML}`, ...TRAIN }, ['warning FOREIGN_PATH 1']],
    [
      "another machine's split",
      { 'data.yaml': `train: D:\\pets\\images\\train\n${NAMES}`, ...TRAIN },
      ['warning FOREIGN_PATH 1'],
    ],
    [
      'a path below',
      { 'data.yaml': `path: set\ntrain: images\n${NAMES}`, 'set/images/a.png': PNG, 'set/labels/a.txt': LINES },
    ],
    [
      "Roboflow's layout",
      {
        'data.yaml': `train: ../train/images\nval: ../valid/images\n${NAMES}`,
        'train/images/a.png': PNG,
        'train/labels/a.txt': LINES,
      },
    ],
    [
      'a list',
      {
        'data.yaml': `train: [t.txt]\n${NAMES}`,
        't.txt': './images/train/a.png\r\n\r\n',
        'images/train/b.png': PNG,
        ...TRAIN,
      },
    ],
    ['labels beside images', { 'a.png': PNG, 'a.txt': LINES, '._a.png': 'junk', 'classes.txt': 'a\nb\n' }],
    ['no YAML file', { ...TRAIN, 'images/val/b.png': PNG }, ['warning NO_CLASS_NAMES 1'], { split: 'train' }],
  ])('opens a dataset with %s', async (_, files, findings = [], options) => {
    const dataset = await open(files, options);
    expect([dataset.length, dataset.categories.length, boxesOf(dataset.get(0))]).toEqual([1, 2, BOXES]);
    expect(codesOf(dataset)).toEqual(findings);
  });

  it('reads a YAML file with CR line ends and no-break spaces', async () => {
    const dataset = await withLines(LINES, 'train: images/train\rnames:\r  0: big\u00a0cat\r  1:\r');
    expect(dataset.categories.map(({ name }) => name)).toEqual(['big cat', '1']);
  });

  it('opens labels whose images lie elsewhere', async () => {
    const folder = folderOf({ 'set/labels/a.txt': LINES, 'photos/a.png': PNG });
    expect(boxesOf((await openDataset(join(folder, 'set'), { images: join(folder, 'photos') })).get(0))).toEqual(BOXES);
  });

  it('asks which split, where there are several', async () => {
    const files = { ...TRAIN, 'data.yaml': `val: images/val\ntest:\n${YAML}`, 'images/val/b.png': PNG };
    expect(await errorOf(() => open(files))).toMatchObject({ kind: 'usage', expected: ['val', 'train'] });
    expect(await errorOf(() => open(files, { split: 'test' }))).toMatchObject({ kind: 'usage', actual: 'test' });
    expect((await open(files, { split: 'val' })).summary(0).imageId).toBe('images/val/b.png');
  });

  it('reports images without labels, labels without images, and repeated lines', async () => {
    const strays = { 'images/train/b.png': PNG, 'labels/train/c.txt': LINES, 'labels/train/a.txt': LINES + LINES };
    const dataset = await open({ ...TRAIN, 'data.yaml': YAML, ...strays });
    expect([boxesOf(dataset.get(0)), boxesOf(dataset.get(1))]).toEqual([BOXES, []]);
    expect(codesOf(dataset)).toEqual([
      'warning REPEATED_LINE 2',
      'warning NO_LABEL_FILE 1',
      'warning LABELS_WITHOUT_IMAGE 1',
    ]);
  });

  it('measures fractions on the upright image', async () => {
    const dataset = await open({ 'a.jpg': await turnedJpeg(8, 16, 6), 'a.txt': LINES });
    expect(boxesOf(dataset.get(0))).toEqual(BOXES);
  });

  it.each([
    ['[3, 3]', '0.25 0.5 2 0.5 0.25 1 0.9 0.9 0', [4, 4, 2, 8, 2, 1, 0, 0, 0]],
    ['[3, 2]', '0.25 0.5 0.5 0.25 0 0', [4, 4, 2, 8, 2, 2, 0, 0, 0]],
  ])('reads poses of shape %s', async (shape, points, keypoints) => {
    const dataset = await withLines(`0 0.5 0.5 0.25 0.5 ${points}`, `${YAML}kpt_shape: ${shape}\nflip_idx: [0, 2, 1]`);
    expect(dataset.get(0)).toMatchObject({
      keypointCount: 3,
      instances: [{ box: BOXES[0], keypoints, keypointMirror: [0, 2, 1] }],
    });
  });

  it.each([
    ['0 8 4 4 4', /line 3.*not pixels/],
    ['0 0,5 0,5 0,2 0,2', /line 3.*with a point/],
    ['0 0.5 0.5 0.2 0.2 0.93', /line 3.*score/],
    ['0 0.5 0.5 0.2 0.2 0.5 0.5 2', /line 3.*kpt_shape/],
    ['0 0.5 nan 0.2 0.2', /line 3.*nan/],
    ['2 0.5 0.5 0.2 0.2', /line 3.*from 0 to 1/],
    ['\0', /UTF-8/],
  ])('names the cause for the line %j', async (line, reason) => {
    const dataset = await withLines(LINES + line);
    const error = await errorOf(() => dataset.get(0));
    expect(error).toMatchObject({
      kind: 'data',
      reason: expect.stringMatching(reason),
      file: expect.stringMatching(/a\.txt$/),
    });
  });

  it.each([
    ['train: [', /not valid YAML/],
    [`train: images/train\nnames: ${'['.repeat(20_000)}`, /not valid YAML/],
    [`path:\u00a0.\n${YAML}`, /no-break spaces/],
    ['train: images/train\nnames: &loop [*loop]', /names must be/],
    [NAMES, /train or val/],
    ['train: images/train\nnames: {0: a, 2: b}', /no gaps/],
    [`${YAML}nc: 3`, /nc must be 2/],
    [`${YAML}kpt_shape: [2, 3]\nflip_idx: [1, 1]`, /flip_idx/],
    [`train: valid/images\n${NAMES}`, /valid\/images is not under/],
  ])('names the cause for bad YAML %#', async (yaml, reason) => {
    expect(await errorOf(() => withLines(LINES, yaml))).toMatchObject({
      kind: 'data',
      reason: expect.stringMatching(reason),
    });
  });
});
