import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { maskline, masklineJson, scratchFolder, words } from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();
const readSplit = (folder: string, split: string) =>
  JSON.parse(readFileSync(at(folder, 'annotations', `instances_${split}.json`), 'utf8'));
const sourcesOf = (folder: string, split: string): number[] => [
  ...new Set<number>(readSplit(folder, split).images.map((image) => image.source_image_id)),
];
let dataset: string;
beforeAll(async () => {
  // Each image has a class of its own, which shows where it went in a mix.
  dataset = await writeSmallCoco(at('data'), 6, (coco) => {
    coco.categories = coco.images.map(({ id }) => ({ id, name: `of ${id}` }));
    for (const annotation of coco.annotations) Object.assign(annotation, { category_id: annotation.image_id, x: 1 });
  });
});

it("takes a mix's partners from its own split, and keeps an image's epochs there", async () => {
  const flags = words('--recipe yolo --epochs 3 --splits train=4,val=2 --set size=32');
  const { warnings } = await masklineJson('export', dataset, flags, '--out', at('mixed'));
  expect([...sourcesOf('mixed', 'train'), ...sourcesOf('mixed', 'val')].sort()).toEqual([1, 2, 3, 4, 5, 6]);
  for (const split of ['train', 'val']) {
    const { images, annotations } = readSplit('mixed', split);
    const shown = annotations.map((annotation) => annotation.category_id);
    expect(sourcesOf('mixed', split)).toEqual(expect.arrayContaining(shown));
    const sourceOf = new Map(images.map((image) => [image.id, image.source_image_id]));
    expect(annotations.some((each) => each.category_id !== sourceOf.get(each.image_id))).toBe(true);
    expect(annotations[0]).not.toHaveProperty('x');
  }
  expect(warnings).toHaveProperty('KEYS_NOT_WRITTEN');
});

it('keeps the views of one image together when an augmented export is split later', async () => {
  await masklineJson('export', dataset, words('--recipe multi-crop --set count=3 size=16'), '--out', at('views'));
  await masklineJson('export', at('views'), words('--splits train=0.5,val=0.5'), '--out', at('later'));
  expect([sourcesOf('later', 'train').length, sourcesOf('later', 'val').length]).toEqual([3, 3]);
});

it("keeps a dataset's own splits, from one format to the other", async () => {
  const { stderr } = await maskline(
    'export',
    dataset,
    words('--to yolo --splits train=3,val=2,test=1'),
    '--out',
    at('yolo'),
  );
  expect(stderr).toMatch(/as YOLO for the task segment\n +train +3 images.*--to coco keeps them/s);
  const { splits } = await masklineJson('export', at('yolo'), '--out', at('back'));
  expect(splits).toMatchObject({ train: { images: 3 }, val: { images: 2 }, test: { annotations: 1 } });
  await masklineJson('export', at('back'), words('--to yolo --split val'), '--out', at('val'));
  expect(readdirSync(at('val', 'images', 'val'))).toEqual(readdirSync(at('yolo', 'images', 'val')));
});

it.each([
  ['--splits train', 'train=0.8,val=0.2'],
  ['--splits train=0.5,train=0.5', 'each name once'],
  ['--splits train=80,val=20', 'the shares of --splits must be'],
  ['--task obb', '--task must be given with --to yolo'],
])('refuses %s', async (flags, message) => {
  const outcome = await maskline('export', dataset, words(flags), '--out', at('refused'));
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
