import { readFileSync } from 'node:fs';
import { createRuns, decodeCounts, fillPolygons, type Matrix, type Size, tracePolygons } from '@maskline/masks';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
import { describeMasks, pictures, sizes, slowRuns } from './reference.js';

type Segmentation = number[][] | { counts: string | number[] };
type Group = Size & { segmentations: Segmentation[] };

function toRuns(segmentation: Segmentation, size: Size, matrix?: Matrix) {
  if (Array.isArray(segmentation)) return fillPolygons(segmentation, size, matrix);
  const { counts } = segmentation;
  return createRuns(typeof counts === 'string' ? decodeCounts(counts) : counts, size);
}

function expectAsPycocotools(groups: Group[], m?: Matrix) {
  const move = (part: number[]) =>
    part.map((_, i) => {
      const [row, x] = [3 * (i % 2), i - (i % 2)];
      return m ? m[row] * part[x] + m[row + 1] * part[x + 1] + m[row + 2] : part[i];
    });
  const moved = groups.map(({ width, height, segmentations }) => ({
    width,
    height,
    segmentations: segmentations.map((shape) => (Array.isArray(shape) ? shape.map(move) : shape)),
  }));
  const actual = groups.map((group) => describeMasks(group.segmentations.map((shape) => toRuns(shape, group, m))));
  expect(actual).toEqual(runPeer('coco_masks.py', moved));
}

const TURNED: Matrix = [-1.13, 0.41, 30.7, 0.37, 0.93, -4.2];

it.each([undefined, TURNED])('fills random polygons as pycocotools does, moved by %j', (matrix) => {
  const coordinate = fc.oneof(
    fc.integer({ min: -5, max: 45 }),
    fc.integer({ min: -100, max: 500 }).map((tenths) => tenths / 10),
    fc.integer({ min: -30_000, max: 30_000 }).map((hundredths) => hundredths / 100),
  );
  const part = fc.array(fc.tuple(coordinate, coordinate), { minLength: 3, maxLength: 40 }).map((all) => all.flat());
  const shapes = fc.array(fc.array(part, { minLength: 1, maxLength: 2 }), { minLength: 4, maxLength: 4 });
  const groups = fc.tuple(sizes, shapes).map(([size, segmentations]) => ({ ...size, segmentations }));
  expectAsPycocotools(fc.sample(groups, { seed: 1, numRuns: 2500 }), matrix);
});

it('traces polygons that pycocotools fills back to the mask', () => {
  const masks = fc
    .sample(pictures, { seed: 1, numRuns: 400 })
    .map(slowRuns)
    .filter(({ counts }) => counts.length > 1);
  const groups = masks.map((runs) => ({
    width: runs.width,
    height: runs.height,
    segmentations: [tracePolygons(runs)],
  }));
  expect(runPeer('coco_masks.py', groups)).toEqual(masks.map((runs) => describeMasks([runs])));
});

describeShared('real masks', () => {
  function readGroups(): Group[] {
    const file: { images: (Size & { id: number })[]; annotations: { image_id: number; segmentation: Segmentation }[] } =
      JSON.parse(readFileSync(sharedPath('coco/annotations/instances.json'), 'utf8'));
    return file.images.map(({ id, width, height }) => {
      const own = file.annotations.filter((annotation) => annotation.image_id === id);
      return { width, height, segmentations: own.map((annotation) => annotation.segmentation) };
    });
  }

  it('equal pycocotools in pixels, strings, areas, boxes and IoU', () => {
    const groups = readGroups();
    expect(groups.flatMap((group) => group.segmentations)).toHaveLength(1003);
    expectAsPycocotools(groups);
  });

  it('equal pycocotools on the moved vertices', () => {
    expectAsPycocotools(readGroups(), [-1.37, 0.11, 700.3, 0.07, 1.29, -80.9]);
  });
});
