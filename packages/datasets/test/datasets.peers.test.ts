import { fillMask, type Sample } from '@maskline/core';
import { checkDataset, openDataset } from '@maskline/datasets';
import { encodeCounts } from '@maskline/masks';
import { expect, it } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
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

  it("gives Pillow's reading of a VOC instance map", async () => {
    const sample = (await openDataset(sharedPath('exports/pascal-voc'))).get(0);
    const instanceMap = sharedPath('exports/pascal-voc/SegmentationObject/2007_000063.png');
    expect(masksOf(sample)).toEqual(runPeer('read_datasets.py', { instanceMap }));
    expect((await checkDataset(sharedPath('exports/pascal-voc'))).findings).toEqual([]);
  });
});
