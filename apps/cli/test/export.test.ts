import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { decode, readPicture } from '@maskline/pixels';
import { readBatchFolder } from './support/batch-files.js';
import { finished, hashFolder, maskline, masklineJson, scratchFolder, start, until, words } from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();
const readCoco = (folder: string) => JSON.parse(readFileSync(at(folder, 'instances.json'), 'utf8'));
const idsOf = (entries: { id: unknown }[]) => entries.map(({ id }) => id);
let dataset: string;
beforeAll(async () => {
  dataset = await writeSmallCoco(at('data'), 3);
});

it('loses nothing without a pipeline', async () => {
  await maskline('demo', '--out', at('demo'));
  expect(await masklineJson('export', at('demo', 'instances.json'), '--out', at('copy'))).toMatchObject({ images: 24 });
  expect(hashFolder(at('copy', 'images'))).toEqual(hashFolder(at('demo', 'images')));
  const [source, copy] = [readCoco('demo'), readCoco('copy')];
  expect([copy.images, copy.categories]).toEqual([source.images, source.categories]);
  // A crowd's plain runs come back compressed, and its area shows that they are the same.
  for (const annotation of source.annotations) if (annotation.iscrowd) delete annotation.segmentation;
  expect(copy.annotations).toMatchObject(source.annotations);
});

it('turns an image upright for good, and renumbers annotations that share an id', async () => {
  const file = await writeSmallCoco(at('turned'), 2, ({ images, annotations }) => {
    Object.assign(images[0], { width: 40, height: 49 });
    annotations[1].id = annotations[0].id;
  });
  const orientation6 = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010006000000000000', 'hex');
  const jpeg = readFileSync(at('turned', 'images', '1.jpg'));
  writeFileSync(at('turned', 'images', '1.jpg'), Buffer.concat([jpeg.subarray(0, 2), orientation6, jpeg.subarray(2)]));
  await masklineJson('export', file, '--out', at('upright'));
  const pixels = async (...path: string[]) => [...(await decode(await readPicture(at(...path)))).data];
  expect(await pixels('upright', 'images', '1.png')).toEqual(await pixels('turned', 'images', '1.jpg'));
  expect(idsOf(readCoco('upright').annotations)).toEqual([1, 2]);
});

it('numbers images whose ids are text', async () => {
  await masklineJson('export', at('data', 'images'), '--format', 'images', '--out', at('numbered'));
  expect(readCoco('numbered').images[2]).toMatchObject({ id: 3, file_name: '3.jpg', source_image_id: '3.jpg' });
});

it('gives each view its own id and file', async () => {
  await masklineJson(
    'export',
    dataset,
    words('--recipe multi-crop --epochs 2 --set count=2 size=32'),
    '--out',
    at('views'),
  );
  const { images, annotations } = readCoco('views');
  const numbers = Array.from({ length: 12 }, (_, i) => i + 1);
  expect([idsOf(images), idsOf(annotations)]).toEqual([numbers, numbers]);
  expect(images.map((image: { source_image_id: number }) => image.source_image_id).join('')).toBe('112233112233');
  expect(readdirSync(at('views', 'images'))).toHaveLength(12);
});

it('holds the pixels and labels that a batch would', async () => {
  const recipe = words('--recipe yolact --eval --set size=32 normalize=none');
  await masklineJson('export', dataset, recipe, '--out', at('resized'));
  await masklineJson('run', dataset, recipe, '--workers', 0, '--out', at('direct'));
  const again = words('--recipe identity --eval --masks dense --workers 0');
  await masklineJson('run', at('resized', 'instances.json'), again, '--out', at('reread'));
  const [[direct], [reread]] = [readBatchFolder(at('direct')), readBatchFolder(at('reread'))];
  for (const name of ['images', 'masks', 'boxes', 'labels'])
    expect(reread.tensors[name], name).toEqual(direct.tensors[name]);
});

it('overwrites only when asked, and never its own source', async () => {
  await masklineJson('export', dataset, '--out', at('twice'));
  writeFileSync(at('twice', 'notes.txt'), 'mine');
  const smaller = ['export', dataset, ...words('--recipe ssd --set size=16'), '--out', at('twice')];
  expect(await maskline(smaller)).toMatchObject({ status: 2, stderr: expect.stringContaining('--overwrite') });
  expect(readdirSync(at('twice', 'images'))).toEqual(['1.jpg', '2.jpg', '3.jpg']);
  await masklineJson(smaller, '--overwrite');
  expect(readdirSync(at('twice'))).toEqual(['images', 'instances.json', 'notes.txt']);
  expect(readdirSync(at('twice', 'images'))).toEqual(['1.png', '2.png', '3.png']);

  const ontoItself = await maskline('export', dataset, '--out', at('data'), '--overwrite');
  expect(ontoItself).toMatchObject({ status: 2, stderr: expect.stringContaining('its own source') });
});

it('does not look complete when it is killed, and can be run again', async () => {
  const child = start('export', dataset, '--epochs', 100_000, '--out', at('killed'));
  const outcome = finished(child);
  await until(() => existsSync(at('killed', '.partial-export', 'images', '3-2.jpg')), child);
  child.kill('SIGKILL');
  await outcome;
  expect(readdirSync(at('killed'))).toEqual(['.partial-export']);
  await masklineJson('export', dataset, '--out', at('killed'));
  expect(readdirSync(at('killed'))).toEqual(['images', 'instances.json']);
});

it('stops at a bad image and leaves nothing, or skips and counts it', async () => {
  const file = await writeSmallCoco(at('bad'), 3);
  rmSync(at('bad', 'images', '2.jpg'));
  const failed = await maskline('export', file, '--out', at('partly'));
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining('2.jpg, image 2') });
  expect(readdirSync(at('partly'))).toEqual([]);
  const summary = await masklineJson('export', file, '--out', at('partly'), '--on-error', 'skip');
  expect(summary).toMatchObject({ images: 2, skippedSamples: { 'bad-data': 1 } });
});

it.each(['yolo', 'voc'])('says that --format %s is not the format to write', async (format) => {
  const { status, stderr } = await maskline('export', dataset, '--format', format, '--out', at('misread'));
  expect([status, stderr]).toEqual([2, expect.stringMatching(/names the format to read.*written as COCO/)]);
  const absent = await maskline('export', at('absent.json'), '--format', format, '--out', at('misread'));
  expect(absent.stderr).not.toContain('format to read');
});

it('takes jpg for jpeg, and says when it exports the demo', async () => {
  const { stderr } = await maskline(
    'export',
    words('--image-format jpg --recipe ssd --eval --set size=8'),
    '--out',
    at('jpg'),
  );
  expect(stderr).toContain('this is the demo');
  expect([...readFileSync(at('jpg', 'images', readCoco('jpg').images[0].file_name)).subarray(0, 2)]).toEqual([
    0xff, 0xd8,
  ]);
});
