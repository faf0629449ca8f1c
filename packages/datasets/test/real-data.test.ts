import { basename } from 'node:path';
import { checkDataset, openDataset } from '@maskline/datasets';
import { expect, it } from 'vitest';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
import { codesOf, errorOf, samplesOf } from './support.js';

const exported = (name: string) => sharedPath('exports', name);

describeShared('real exports', () => {
  it.each([
    ['../coco/annotations/instances.json', 128, 1003, []],
    ['../coco/annotations/person_keypoints.json', 128, 219, []],
    ['coco-panoptic/panoptic_coco_detection_format.json', 2, 50, ['IMAGE_FOUND_BY_NAME']],
    ['coco-results/instances_val2014_100.json', 100, 839, ['IMAGES_NOT_FOUND']],
    ['cvat-masks', 40, 75, ['ONLY_CROWDS', 'IMAGES_NOT_FOUND']],
    ['datumaro/annotations/instances_val.json', 1, 2, []],
    ['datumaro/annotations/person_keypoints_val.json', 1, 2, []],
    ['datumaro/sa-1b-layout', 1, 1, []],
    ['label-studio', 136, 427, []],
    ['labelme', 1, 5, ['UNUSED_SHAPE']],
    ['cvat-xml/export_task', 2, 1, ['UNUSED_SHAPE']],
    ['../misread/labelme-folder', 2, 2, []],
    ['labelme2coco', 3, 12, []],
    ['lvis', 100, 977, ['IMAGES_NOT_FOUND']],
    ['nuclei-dense', 1, 1862, []],
    ['pascal-voc', 2, 3, []],
    ['roboflow', 83, 2842, ['REPEATED_CATEGORY_NAME']],
    ['taco', 14, 51, ['REPEATED_ANNOTATION_ID', 'IMAGES_NOT_FOUND']],
    ['yolo-seg', 2, 11, ['FOREIGN_PATH']],
    ['yolo-seg/yolo', 2, 11, []],
  ])('opens %s', async (name, images, instances, warnings) => {
    const dataset = await openDataset(exported(name));
    expect([dataset.length, samplesOf(dataset).flatMap((sample) => sample.instances).length]).toEqual([
      images,
      instances,
    ]);
    expect(dataset.findings.map(({ code }) => code)).toEqual(warnings);
  });

  it.each([
    ['coco-results/instances_val2014_fakebbox100_results.json', /results list/],
    ['coco-results/instances_val2014_fakesegm100_results.json', /results list/],
    ['coco-results/person_keypoints_val2014_fakekeypoints100_results.json', /results list/],
    ['sa-v', /video/],
  ])('says what %s is', async (name, kind) => {
    expect((await errorOf(() => openDataset(exported(name)))).reason).toMatch(kind);
  });

  it("finds no fault in COCO's own annotations", async () => {
    expect(codesOf(await checkDataset(sharedPath('coco/annotations/instances.json')))).toEqual([]);
  });

  it('reads the same polygons from the YOLO and COCO exports of one project', async () => {
    const [yolo, coco] = [await openDataset(exported('yolo-seg')), await openDataset(exported('label-studio'))];
    expect(yolo.categories).toEqual(coco.categories);
    for (const sample of samplesOf(yolo)) {
      const twin = samplesOf(coco).find(({ source }) => basename(source.file) === basename(sample.source.file))!;
      const near = (values: readonly number[]) => values.map((value) => expect.closeTo(value, 6));
      const instances = twin.instances.map(({ label, box, mask }) => {
        return { label, box: near(box), mask: { shape: (mask!.shape as number[][]).map(near) } };
      });
      expect(sample).toMatchObject({ width: twin.width, height: twin.height, instances });
    }
  });
});
