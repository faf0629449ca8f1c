import { fillMask, type Sample } from '@maskline/core';
import { checkDataset, openDataset } from '@maskline/datasets';
import { encodeCounts } from '@maskline/masks';
import { expect, it } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
import { painted, V } from './map-support.js';
import { samplesOf } from './support.js';

const masksOf = (sample: Sample) => sample.instances.map(({ mask }) => encodeCounts(fillMask(mask!, sample).counts));

describeShared('datasets beside their peers', () => {
  it.each([
    'coco/annotations/instances.json',
    'exports/coco-panoptic/panoptic_coco_detection_format.json',
    'exports/cvat-masks/instances_extra.json',
    'exports/label-studio/result.json',
    'exports/lvis/lvis_val_100.json',
    'exports/nuclei-dense/cell_instance_segmentation.json',
    'exports/roboflow/_annotations.coco.json',
    'exports/taco/annotations.json',
  ])("gives pycocotools' ids and masks for %s", async (name) => {
    const images = samplesOf(await openDataset(sharedPath(name))).map((sample) => ({
      id: sample.source.imageId,
      annotationIds: sample.instances.map(({ id }) => id),
      categoryIds: sample.instances.map(({ categoryId }) => categoryId),
      masks: masksOf(sample),
    }));
    expect(images).toEqual(runPeer('read_datasets.py', { coco: sharedPath(name) }));
  });

  it.each([
    ['class-maps', 'class-maps', 'class-maps/SegmentationClass', ['2007_000032', 'subdir/2007_000033'], 255],
    ['class-maps', 'pascal-voc', 'pascal-voc/SegmentationClass', ['2007_000063'], 255],
    ['panoptic', 'coco-panoptic', 'coco-panoptic/panoptic_examples', ['000000142238', '000000439180'], 0],
  ] as const)("gives Pillow's values for %s in %s", async (format, name, folder, stems, voidValue) => {
    const samples = samplesOf(await openDataset(sharedPath(`exports/${name}`), { format }));
    const maps = stems.map((stem) => sharedPath(`exports/${folder}/${stem}.png`));
    const expected: number[][] = runPeer('read_datasets.py', { maps });
    const texts = expected.map((values) => values.map((value) => (value === voidValue ? V : value)).join());
    expect(samples.map((sample, i) => painted(sample, 'id').join() === texts[i])).toEqual(stems.map(() => true));
  });

  it("gives Pillow's reading of a VOC instance map", async () => {
    const sample = (await openDataset(sharedPath('exports/pascal-voc'))).get(0);
    const instanceMap = sharedPath('exports/pascal-voc/SegmentationObject/2007_000063.png');
    expect(masksOf(sample)).toEqual(runPeer('read_datasets.py', { instanceMap }));
    expect((await checkDataset(sharedPath('exports/pascal-voc'))).findings).toEqual([]);
  });
});
