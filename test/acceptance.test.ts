import { createHash } from 'node:crypto';
import { collate } from '@maskline/collate';
import { createSample, invert, type Matrix, moveBox, seeded } from '@maskline/core';
import { multiCrop } from '@maskline/crop-jitter';
import { fromImages, openDataset } from '@maskline/datasets';
import { createLoader } from '@maskline/loader';
import { encodeImage } from '@maskline/pixels';
import { recipeUrl } from 'maskline';
import { firstValueFrom, of } from 'rxjs';
import { expect, it } from 'vitest';
import { finished, LAUNCHER, masklineJson, startApart, words } from '../apps/cli/test/support/cli.js';
import { gradient } from '../apps/cli/test/support/small-coco.js';
import { describeShared, sharedPath } from './support/shared-data.js';
import { expectValidBatch } from './support/valid-batch.js';

const jpegOf = (width: number, height: number) => encodeImage(gradient(width, height), { format: 'jpeg' });

it.each([513, 5000])('%i instances come out of a worker with their own box, label and mask', async (count) => {
  const cornerOf = (n: number) => [2 * (n % 72), 2 * Math.floor(n / 72)];
  const instances = Array.from({ length: count }, (_, n) => {
    const [x, y] = cornerOf(n);
    return { label: n, shape: [[x, y, x + 2, y, x + 2, y + 2, x, y + 2]] };
  });
  const dataset = await fromImages([{ image: await jpegOf(144, 144), instances }]);
  const pipeline = recipeUrl('yolact');
  const loader = createLoader({ dataset, pipeline, options: { size: 72 }, evaluation: true, batchSize: 1, workers: 1 });
  const { boxes, labels, masks } = (await loader.read())!;
  await loader.close();

  // Halved, instance n is exactly pixel n.
  const expected = new Uint8Array(count * 72 * 72);
  for (let n = 0; n < count; n++) expected[n * 72 * 72 + n] = 1;
  expect(Buffer.compare(masks!.data, expected)).toBe(0);
  expect([...labels.data]).toEqual(instances.map(({ label }) => label));
  const corners = instances.map((_, n) => cornerOf(n).map((value) => value / 2));
  expect([...boxes.data]).toEqual(corners.flatMap(([x, y]) => [x, y, x + 1, y + 1]));
});

it('three sizes make one batch, and their boxes map back', async () => {
  const box = [31.5, 40, 402.25, 333] as const;
  const images = await Promise.all([jpegOf(800, 544), jpegOf(608, 480), jpegOf(608, 448)]);
  const dataset = await fromImages(images.map((image) => ({ image, instances: [{ label: 0, box }] })));
  const options = { flip: 1, size: 400 };
  const loader = createLoader({ dataset, pipeline: recipeUrl('mask-rcnn'), options, batchSize: 3, shuffle: false });
  const batch = (await loader.read())!;
  await loader.close();

  expect(batch.images.dims).toEqual([3, 3, 416, 608]);
  expect([...batch.sourceSizes.data]).toEqual([544, 800, 480, 608, 448, 608]);
  for (let image = 0; image < 3; image++) {
    const toSource = invert([...batch.toCanvas.data.subarray(6 * image, 6 * image + 6)] as unknown as Matrix);
    const [x1, y1, x2, y2] = batch.boxes.data.subarray(4 * image);
    expect(moveBox(toSource, [x1, y1, x2, y2])).toEqual(box.map((side) => expect.closeTo(side, 3)));
  }
});

it('one JPEG gives 16 different crops, and is read no more often than for one', async () => {
  const jpeg = await jpegOf(320, 256);
  const cropsOf = async (count: number) => {
    let reads = 0;
    const picture = {
      ...({ kind: 'encoded', width: 320, height: 256 } as const),
      get file() {
        reads++;
        return jpeg;
      },
    };
    const crops = of(createSample({ picture })).pipe(seeded(1), multiCrop({ count, size: 224 }));
    const { images } = await firstValueFrom(crops.pipe(collate({ batchSize: count, layout: 'hwc' })));
    return { images, reads };
  };
  const { images, reads } = await cropsOf(16);
  expect([images.dims, reads]).toEqual([[16, 224, 224, 3], (await cropsOf(1)).reads]);
  const length = 224 * 224 * 3;
  const hashOf = (i: number) => createHash('sha256').update(images.data.subarray(i * length, (i + 1) * length));
  expect(new Set(Array.from({ length: 16 }, (_, i) => hashOf(i).digest('hex'))).size).toBe(16);
});

describeShared('on real data', () => {
  const coco = sharedPath('coco', 'annotations', 'instances.json');

  it('large-scale jitter with dense masks makes every batch in workers', async () => {
    const flags = words('--recipe lsj --workers 2 --masks dense');
    const summary = await masklineJson('run', coco, '--images', sharedPath('coco', 'images'), flags);
    const dropped = Object.values<number>(summary.droppedInstances).reduce((sum, count) => sum + count);
    expect([summary.batches, summary.samples, summary.instances + dropped]).toEqual([16, 128, 1003]);
  });

  it('1,862 nuclei go to 550 x 550 as runs in under 300 MB of process memory', async () => {
    const printPeak = 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))';
    const file = sharedPath('exports', 'nuclei-dense', 'cell_instance_segmentation.json');
    const flags = words('--recipe yolact --eval --masks rle --workers 1 --json');
    const args = ['--import', `data:text/javascript,${printPeak}`, LAUNCHER, 'run', file, ...flags];
    const { stdout, stderr } = await finished(startApart(args));
    const { samples, instances, droppedInstances } = JSON.parse(stdout);
    expect([samples, instances + (droppedInstances['empty-mask'] ?? 0)]).toEqual([1, 1862]);
    const peaks = [...stderr.matchAll(/^peak (\d+)$/gm)].map(([, kibibytes]) => 1024 * Number(kibibytes));
    expect(peaks.at(-1)).toBeLessThan(300e6);
  });

  it.each([false, true])('jitter that empties samples gives valid, full batches (skipEmpty: %s)', async (skipEmpty) => {
    const options = { size: 128, range: [1.5, 4], minVisibility: 0.5, masks: 'rle', skipEmpty };
    const dataset = await openDataset(coco);
    const loader = createLoader({ dataset, pipeline: recipeUrl('lsj'), options, batchSize: 8, workers: 1 });
    const objectCounts = [];
    for await (const batch of loader) {
      expectValidBatch(batch);
      const { images, crowd, offsets } = batch;
      expect(images.dims).toEqual([8, 3, 128, 128]);
      for (let image = 0; image < 8; image++) {
        objectCounts.push(
          crowd.data.subarray(offsets.data[image], offsets.data[image + 1]).filter((flag) => !flag).length,
        );
      }
    }
    const empty = objectCounts.filter((count) => count === 0).length;
    expect(objectCounts).toHaveLength(128);
    expect(skipEmpty ? loader.stats().skippedSamples.empty : empty).toBeGreaterThan(16);
    if (skipEmpty) expect(empty).toBe(0);
  });
});
