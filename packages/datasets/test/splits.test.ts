import { join } from 'node:path';
import { checkDataset, openDataset } from '@maskline/datasets';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { cocoText, codesOf, errorOf, type Files, folderOf, idsOf, image, labelsOf, LINE } from './support.js';
import { namesOf, openFiles, PNG, SQUARE, vocText } from './support.js';

const OTHER = await image(8, 8, 'jpeg');
const yolo = (...names: string[]): Files =>
  Object.fromEntries(
    names.flatMap((name) => [
      [`${name}.png`, PNG],
      [`${name.replace('images', 'labels')}.txt`, LINE],
    ]),
  );
const coco = (...names: string[]) =>
  cocoText(
    [{ category_id: names.indexOf('dog') + 1 }],
    [{}],
    names.map((name, i) => ({ id: i + 1, name })),
  );
const TWO_SPLITS = yolo('images/train/a', 'images/val/b');
const YAML = 'train: images/train\nval: images/val\nnames: [a]\n';
const LISTS = {
  ...yolo('obj/a', 'obj/b'),
  'train.txt': 'obj/a.png\n',
  'valid.txt': 'data/obj/b.png\n',
  'obj.names': 'cat',
};

describe('a dataset with two splits', () => {
  it.each<[string, Files, RegExp]>([
    ['obj.data', { ...LISTS, 'obj.data': 'train = data/train.txt\nvalid=valid.txt\nnames = obj.names\n' }, /obj.b/],
    ['lists alone', LISTS, /obj.b/],
    [
      'lists of one folder',
      {
        ...yolo('images/train/a', 'images/train/b'),
        'classes.txt': 'a',
        'train.txt': 'images/train/a.png',
        'val.txt': 'images/train/b.png',
      },
      /train.b/,
    ],
    ["Roboflow's Darknet", { ...yolo('train/a', 'valid/b'), 'train/_darknet.labels': 'cat' }, /valid.b/],
    [
      "Roboflow's COCO",
      {
        'train/_annotations.coco.json': coco('dog'),
        'train/a.png': PNG,
        'valid/_annotations.coco.json': coco('dog'),
        'valid/a.png': PNG,
      },
      /valid.a/,
    ],
    [
      "Roboflow's VOC",
      { 'train/a.xml': vocText(['a']), 'train/a.png': PNG, 'val/a.xml': vocText(['a']), 'val/a.png': PNG },
      /val.a/,
    ],
    [
      'VOC with images apart',
      { 'annotations/train/a.xml': vocText(['a']), 'annotations/val/a.xml': vocText(['a']), 'images/val/a.png': PNG },
      /val.a/,
    ],
    [
      "COCO's own folder",
      {
        'annotations/instances_train2017.json': coco('dog'),
        'annotations/instances_val2017.json': coco('dog'),
        'annotations/person_keypoints_val2017.json': coco('x'),
        'val2017/a.png': PNG,
      },
      /val2017.a/,
    ],
    ['an unindented list', { ...TWO_SPLITS, 'data.yaml': YAML.replace('[a]', "['a',\n'b']") }, /val.b/],
    ['a repeated key', { ...TWO_SPLITS, 'data.yaml': `val: gone\n${YAML}` }, /val.b/],
    [
      "Python's None and tags",
      { ...TWO_SPLITS, 'data.yaml': `path: None\ntest: None\n${YAML.replace('[', '!!python/tuple [')}` },
      /val.b/,
    ],
    ['a path that is its name', { ...TWO_SPLITS, 'data.yaml': `path: coco8\n${YAML}` }, /val.b/],
    ['images as entries', { ...TWO_SPLITS, 'data.yaml': YAML.replace('images/val', '[images/val/b.png]') }, /val.b/],
  ])('lists them, and opens one by either word: %s', async (_, files, file) => {
    const folder = folderOf({ ...files, 'environment.yml': 'name: demo', 'config.json': '{"epochs": 3}' });
    const error = await errorOf(() => openDataset(folder));
    expect(error).toMatchObject({
      code: 'AMBIGUOUS_DATASET',
      message: expect.stringMatching(/splits (train.*val|val.*train).*`split: /),
    });
    for (const split of ['val', 'valid']) {
      const dataset = await openDataset(folder, { split });
      expect([dataset.length, labelsOf(dataset.get(0)), codesOf(dataset)]).toEqual([1, [0], []]);
      expect(dataset.summary(0).file).toMatch(file);
    }
  });

  it("warns where VOC's lists are opened as one", async () => {
    const files = { 'Annotations/a.xml': vocText(['a']), 'JPEGImages/a.png': PNG, 'ImageSets/Main/train.txt': 'a' };
    expect(codesOf(await openFiles(files))).toEqual([]);
    expect(codesOf(await openFiles({ ...files, 'ImageSets/Main/val.txt': 'a' }))).toEqual(['warning SPLITS_MERGED 1']);
  });
});

describe('a path in a YAML file', () => {
  const open = (entries: string, split?: string, files: Files = TWO_SPLITS) =>
    openFiles({ ...files, 'data.yaml': `${entries}\nnames: [a]` }, { split });

  it.each([
    ['train: images/train\nval: /mnt/holdout/images/train', 'val'],
    ['train: /mnt/a/images/train\nval: /mnt/b/images/train', 'val'],
    ['train: images/train\nval: ../images/train', 'val'],
    ['train: images/train\nval: ../images', 'val'],
    ['train: /mnt/a/images/train\nval: images/train', 'train'],
    ['train: [/mnt/a/images/train, /mnt/b/images/train]', 'train'],
  ])('is not guessed onto another entry: %j', async (entries, split) => {
    expect(await errorOf(() => open(entries, split))).toMatchObject({ code: 'SPLIT_LEAK', kind: 'data' });
  });

  it.each([
    ['train: /mnt/a/images/train\nval: /mnt/b/images/train', 'train', 'images/train/a.png'],
    ['train: /mnt/images/train\nval: /mnt/images/train', 'val', 'images/train/a.png'],
    ['train: pets-3/images/train\nval: pets-3/images/val', 'valid', 'images/val/b.png'],
    ['train: images/train\nval: images/valid', 'val', 'images/val/b.png'],
  ])('is guessed with a finding: %j', async (entries, split, id) => {
    const dataset = await open(entries, split);
    expect([idsOf(dataset), codesOf(dataset)]).toEqual([[id], ['warning FOREIGN_PATH 1']]);
  });

  it.each(['/mnt/holdout/images/x/a.png', '/mnt/holdout/a.png'])(
    "is not guessed onto another list's image: %s",
    async (line) => {
      const files = { ...yolo('images/x/a', 'images/x/b'), 't.txt': 'images/x/a.png', 'v.txt': `${line}\n/mnt/b.png` };
      const dataset = await open('train: t.txt\nval: v.txt', 'val', files);
      expect(codesOf(dataset)).toEqual(['error SPLIT_LEAK 1', 'warning IMAGE_FOUND_BY_NAME 1']);
      expect([(await errorOf(() => dataset.get(0))).code, labelsOf(dataset.get(1))]).toEqual(['SPLIT_LEAK', [0]]);
    },
  );

  it.each(['train: [images/train, gone]', 'train: /mnt/images/val'])(
    'that is at fault does not leave val as the only split: %s',
    async (train) => {
      expect(await errorOf(() => open(`${train}\nval: images/val`))).toMatchObject({ code: 'AMBIGUOUS_DATASET' });
    },
  );

  it('is taken as written, where it exists', async () => {
    const files = {
      ...yolo('train/images/parent', 'v2/train/images/child'),
      'v2/data.yaml': 'train: ../train/images\nnames: [a]',
    };
    const dataset = await openFiles(files, {}, 'v2');
    expect([idsOf(dataset), codesOf(dataset)]).toEqual([['../train/images/parent.png'], ['warning AMBIGUOUS_PATH 1']]);
  });

  it('starts from the working folder, or by a guess from one above', async () => {
    const folder = folderOf({ ...yolo('sets/x/images/train/a'), 'cfg/data.yaml': `path: sets/x\n${YAML}` });
    expect(codesOf(await openDataset(join(folder, 'cfg')))).toEqual(['warning FOREIGN_PATH 1']);
    const cwd = vi.spyOn(process, 'cwd').mockReturnValue(folder);
    onTestFinished(() => cwd.mockRestore());
    const dataset = await openDataset(join(folder, 'cfg'));
    expect([idsOf(dataset), codesOf(dataset)]).toEqual([['images/train/a.png'], []]);
  });
});

describe('labels', () => {
  const images = { 'train/a.png': PNG, 'valid/a.png': PNG };
  const VOC = { ...images, 'train/a.xml': vocText(['dog', 'cat']), 'valid/a.xml': vocText(['dog']) };
  const COCO = { ...images, 'train/a.json': coco('cat', 'dog'), 'valid/a.json': coco('dog') };
  const labelFiles = { 'train/a.txt': `1${LINE.slice(1)}2${LINE.slice(1)}`, 'valid/a.txt': `1${LINE.slice(1)}` };

  it.each<[string, Files, string[], string[]]>([
    ['VOC', VOC, ['cat', 'dog'], []],
    ['COCO with ids that disagree', COCO, ['cat', 'dog'], ['warning LABELS_FROM_SPLITS 1']],
    [
      'COCO without unused categories',
      { ...COCO, 'valid/a.json': cocoText([{ category_id: 2 }], [{}], [{ id: 2, name: 'dog' }]) },
      ['cat', 'dog'],
      [],
    ],
    ['YOLO without names', { ...images, ...labelFiles }, ['0', '1', '2'], ['warning NO_CLASS_NAMES 1']],
    [
      'YOLO with a list each',
      {
        ...images,
        'train/a.txt': labelFiles['valid/a.txt'],
        'valid/a.txt': LINE,
        'train/classes.txt': 'cat\ndog',
        'valid/classes.txt': 'dog',
      },
      ['cat', 'dog'],
      ['warning LABELS_FROM_SPLITS 1'],
    ],
  ])('are the same in every split of %s', async (_, files, names, findings) => {
    for (const split of ['train', 'valid']) {
      const dataset = await openFiles(files, { split });
      expect([namesOf(dataset), labelsOf(dataset.get(0))[0], codesOf(dataset)]).toEqual([names, 1, findings]);
    }
  });

  it("keep the opened file's ids", async () => {
    expect((await openFiles(COCO, { split: 'valid' })).get(0).instances).toMatchObject([{ label: 1, categoryId: 1 }]);
  });

  it('come from the folders beside one that is opened by itself, unless they are pinned', async () => {
    const dataset = await openFiles(VOC, {}, 'valid');
    expect([namesOf(dataset), codesOf(dataset)]).toEqual([['cat', 'dog'], ['warning LABELS_FROM_SPLITS 1']]);
    const pinned = await openFiles(VOC, { pinCategories: ['dog'] }, 'valid');
    expect([namesOf(pinned), codesOf(pinned)]).toEqual([['dog'], []]);
  });

  it('stay as a file that is opened by itself lists them, with a warning', async () => {
    const dataset = await openFiles(COCO, {}, 'valid/a.json');
    expect([namesOf(dataset), codesOf(dataset)]).toEqual([['dog'], ['warning SPLITS_DISAGREE 1']]);
  });

  it('leave the fingerprint alone where other splits only add to them', async () => {
    const own = { 'train/a.png': PNG, 'train/a.xml': vocText(['cat']) };
    const print = async (other?: string) =>
      (await openFiles({ ...own, ...(other && { 'valid/a.xml': vocText([other]) }) }, { split: 'train' })).fingerprint;
    expect([(await print('dog')) === (await print()), (await print('ant')) === (await print())]).toEqual([true, false]);
  });
});

describe('checkDataset without a split', () => {
  it('checks each, and finds an image that is in two', async () => {
    const files = {
      ...TWO_SPLITS,
      'images/val/c.jpg': OTHER,
      'labels/val/c.txt': '7 1',
      'data.yaml': `${YAML}test: images/test`,
    };
    const report = await checkDataset(folderOf(files));
    expect(codesOf(report)).toEqual([
      'error BAD_LABEL_LINE 1',
      'warning SPLIT_NOT_FOUND 1',
      'warning IMAGE_IN_TWO_SPLITS 1',
    ]);
    expect(report).toMatchObject({
      images: 3,
      classes: [{ name: 'a', instances: 2, images: 2 }],
      splits: [
        { split: 'train', images: 1, findings: [] },
        { split: 'val', images: 2, findings: [{ code: 'BAD_LABEL_LINE' }] },
      ],
    });
    expect(await checkDataset(folderOf(files), { split: 'train' })).not.toHaveProperty('splits');
  });

  const VOC = { 'Annotations/a.xml': vocText(['a']), 'JPEGImages/a.png': PNG, 'ImageSets/Main/train.txt': 'a' };
  it.each<[Files, string[]]>([
    [{ ...TWO_SPLITS, 'images/val/b.png': OTHER, 'data.yaml': YAML }, []],
    [{ ...TWO_SPLITS, 'data.yaml': YAML.replace('images/val', 'images/train') }, ['warning IMAGE_IN_TWO_SPLITS 1']],
    [{ ...TWO_SPLITS, 'data.yaml': YAML.replace('images/val', '/mnt/images/train') }, ['error SPLIT_LEAK 1']],
    [{ ...VOC, 'ImageSets/Main/trainval.txt': 'a' }, []],
    [{ ...VOC, 'ImageSets/Main/val.txt': 'a' }, ['warning IMAGE_IN_TWO_SPLITS 1']],
    [{ 'a.json': cocoText([{}, {}, { segmentation: [SQUARE] }]), 'a.png': PNG }, ['warning REPEATED_ANNOTATION 1']],
    [{ 'a.xml': vocText(['a', 'a', 'b']), 'a.png': PNG }, ['warning REPEATED_ANNOTATION 1']],
    [{ 'a.json': cocoText([{}], [{}, { file_name: './a.png' }]), 'a.png': PNG }, ['warning REPEATED_IMAGE_FILE 1']],
  ])('finds what is there twice, case %#', async (files, findings) => {
    expect(codesOf(await checkDataset(folderOf(files)))).toEqual(findings);
  });
});
