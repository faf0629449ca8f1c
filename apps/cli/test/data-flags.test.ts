import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { encodeImage } from '@maskline/pixels';
import { expect, it } from 'vitest';
import { readBatchFolder } from './support/batch-files.js';
import { maskline, masklineJson, scratchFolder, words } from './support/cli.js';
import { gradient } from './support/small-coco.js';

const at = scratchFolder();
const jpeg = await encodeImage(gradient(40, 20), { format: 'jpeg' });

function write(files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  }
}

let runs = 0;

async function load(dataset: string, flags: string) {
  const out = at(`out-${runs++}`);
  await masklineJson('run', at(dataset), words(`--workers 0 --batch-size 1 ${flags}`), '--out', out);
  const [{ tensors }] = readBatchFolder(out);
  return Object.fromEntries(Object.entries(tensors).map(([name, { data }]) => [name, [...data]]));
}

it('loads the chosen split of a YOLO dataset', async () => {
  write({
    'yolo/data.yaml': 'train: images/train\nval: images/val\nnames: [cat, dog]\n',
    'yolo/images/train/a.jpg': jpeg,
    'yolo/labels/train/a.txt': '0 0.5 0.5 1 1\n',
    'yolo/images/val/b.jpg': jpeg,
    'yolo/labels/val/b.txt': '1 0.25 0.5 0.5 0.5\n',
  });
  expect(await load('yolo/data.yaml', '--recipe identity --split val')).toMatchObject({
    boxes: [0, 5, 20, 15],
    labels: [1],
  });
});

it('loads a Pascal VOC folder', async () => {
  const box = '<bndbox><xmin>1</xmin><ymin>3</ymin><xmax>10</xmax><ymax>20</ymax></bndbox>';
  const size = '<size><width>40</width><height>20</height></size>';
  write({
    'voc/JPEGImages/a.jpg': jpeg,
    'voc/Annotations/a.xml': `<annotation><filename>a.jpg</filename>${size}<object><name>cat</name>${box}</object></annotation>`,
  });
  expect((await load('voc', '--recipe identity')).boxes).toEqual([0, 2, 10, 20]);
});

it('passes its data flags on to the dataset', async () => {
  const triangle = { bbox: [0, 0, 4, 2], segmentation: [[0, 0, 4, 0, 0, 2]], image_id: 1 };
  const coco = {
    images: [{ id: 1, file_name: '../a.jpg', width: 40, height: 20 }],
    categories: ['cat', 'dog'].map((name, id) => ({ id, name, keypoints: ['p', 'q'] })),
    annotations: [0, 1].map((id) => ({ id, category_id: id, ...triangle, keypoints: [1, 1, 2, 0, 0, 0] })),
  };
  write({ 'coco/instances.json': JSON.stringify(coco), 'coco/a.jpg': jpeg, 'coco/images/b.jpg': jpeg });
  const images = `--images ${at('coco/images')}`;
  expect((await maskline('run', at('coco/instances.json'), words(images))).status).toBe(1);

  const flags = `${images} --allow-outside-files --select-categories dog --ignore-masks`;
  const plain = await load('coco/instances.json', `${flags} --recipe identity`);
  expect(plain).toMatchObject({ labels: [0], maskRuns: [0, 2, 18, 2, 18, 2, 18, 2, 738] });
  const mirror = '--keypoint-pairs [[0,1]] --recipe lsj --set size=40 range=[1,1] flip=1';
  expect((await load('coco/instances.json', `${flags} ${mirror}`)).keypoints).toEqual([0, 0, 0, 38.5, 1.5, 2]);
});

it('reads boxes in another convention, and leaves out what is to be ignored', async () => {
  const coco = {
    images: [{ id: 1, file_name: 'a.jpg', width: 40, height: 20 }],
    categories: [{ id: 1, name: 'person' }],
    annotations: [0, 1].map((id) => ({ id, image_id: 1, category_id: 1, bbox: [20, 10, 30 + id, 18], ignore: id })),
  };
  write({ 'corners/a.json': JSON.stringify(coco), 'corners/a.jpg': jpeg });
  expect((await load('corners', '--recipe identity --box-format xyxy --difficult drop')).boxes).toEqual([
    20, 10, 30, 18,
  ]);
  const slip = await maskline('check', at('corners'), words('--select-categories Person'));
  expect(slip).toMatchObject({ status: 2, stderr: expect.stringContaining('did you mean "person"') });
});

it('checks every split, unless one is named', async () => {
  write({
    'splits/data.yaml': 'train: train\nval: val\nnames: [cat]\n',
    'splits/train/a.jpg': jpeg,
    'splits/train/a.txt': '0 0.5 0.5 1 1\n',
    'splits/val/b.jpg': jpeg,
    'splits/val/b.txt': '3 0.5 0.5 1 1\n',
  });
  const { status, stdout } = await maskline('check', at('splits'));
  expect(status).toBe(1);
  expect(stdout).toMatch(/Split train: 1 image, 1 annotation\nSplit val: .*UNKNOWN_CATEGORY[^]*IMAGE_IN_TWO_SPLITS/);
  expect(await masklineJson('check', at('splits'), words('--split train'))).toMatchObject({ images: 1, findings: [] });
});
