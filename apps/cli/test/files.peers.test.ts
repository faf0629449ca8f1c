import { expect, it } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
import { batchNames, readBatchFile } from './support/batch-files.js';
import { masklineJson, scratchFolder, words } from './support/cli.js';

const at = scratchFolder();

it("Python's safetensors reads batches, those with no instances included", async () => {
  const flags = words('--recipe retinanet --eval --batch-size 1 --masks rle --set size=64 targets=torchvision');
  await masklineJson('run', flags, '--out', at('batches'));
  const files = batchNames(at('batches')).map((name) => at('batches', name));
  const expected = files.map(readBatchFile).map(({ metadata, tensors }) => {
    const summaries = Object.entries(tensors).map(([name, { shape, data }]) => [
      name,
      { shape, first: [...data.slice(0, 4)], last: [...data.slice(-4)] },
    ]);
    return { metadata, tensors: Object.fromEntries(summaries) };
  });
  expect(expected.map(({ tensors }) => tensors.boxes.shape)).toContainEqual([0, 4]);
  expect(runPeer('read_safetensors.py', files)).toEqual(expected);
});

describeShared('pycocotools', () => {
  it.each(['instances.json', 'person_keypoints.json'])('reads the same labels from an export of %s', async (name) => {
    const source = sharedPath('coco', 'annotations', name);
    await masklineJson('export', source, '--images', sharedPath('coco', 'images'), '--out', at(name));
    const labelsOf = (file: string) => runPeer('read_coco_labels.py', file);
    const expected = labelsOf(source);
    expect(expected.length).toBeGreaterThan(200);
    expect(labelsOf(at(name, 'instances.json'))).toEqual(expected);
  });

  it.each(['polygons', 'rle', 'compressed-rle'])('reads an augmented export with masks as %s', async (form) => {
    const flags = words(`--recipe yolo --set size=96 degrees=15 --segmentation ${form}`);
    const { annotations } = await masklineJson(
      'export',
      sharedPath('coco', 'annotations', 'instances.json'),
      flags,
      '--out',
      at(form),
    );
    const labels = runPeer('read_coco_labels.py', at(form, 'instances.json'));
    expect(labels).toHaveLength(annotations);
    for (const { bbox, maskBox } of labels) expect(maskBox).toEqual(bbox);
  });
});
