import { collator, type CollatorOptions, padInstances } from '@maskline/collate';
import { applyTransform, chain, createSample, type InstanceInput, mirrorX, place, rotation } from '@maskline/core';
import { type Sample, scaling, seeded, translation } from '@maskline/core';
import { fillBox, rectangleCorners } from '@maskline/masks';
import { perspective } from '@maskline/perspective';
import { toCocoResults } from '@maskline/rle-io';
import { describe, expect, it } from 'vitest';

const SIZE = { width: 64, height: 64 };
const picture = { kind: 'raw', ...SIZE, data: new Uint8Array(3 * 64 * 64) } as const;
const sampleOf = (...instances: Partial<InstanceInput>[]) =>
  createSample({ picture, instances: instances.map((each) => ({ label: 0, ...each })) });

const SHIP = [30, 26, 10, 4, 0.3];
const corners = rectangleCorners(SHIP);
const FORMS: [string, Partial<InstanceInput>][] = [
  ['corners', { corners }],
  ['a polygon', { shape: [corners] }],
  ['both', { corners, shape: [corners] }],
];

async function batchOf(samples: Sample[], options: CollatorOptions = {}) {
  const batches = collator({ rotatedBoxes: true, ...options });
  const prepared = await Promise.all(samples.map((sample) => batches.prepare(sample)));
  return batches.assemble(prepared, (_name, length) => new Uint8Array(length));
}

const boxesOf = async (sample: Sample, options?: CollatorOptions) => [
  ...(await batchOf([sample], options)).rotatedBoxes!.data,
];
const close = (values: number[]) => values.map((value) => expect.closeTo(value, 5));
const about = (degrees: number) => chain(translation(-30, -26), rotation(degrees), translation(30, 26));

describe.each(FORMS)('an object that has %s', (_, form) => {
  it('keeps its angle through flips, turns and shrinking', async () => {
    let sample = sampleOf(form);
    for (let step = 0; step < 5; step++) sample = place(sample, about(-10), SIZE);
    const angle = 0.3 + (50 * Math.PI) / 180;
    expect(await boxesOf(sample)).toEqual(close([30, 26, 10, 4, angle]));
    sample = place(sample, chain(mirrorX(64), scaling(0.5)), SIZE);
    expect(await boxesOf(sample)).toEqual(close([17, 13, 5, 2, -angle]));
  });

  it('is whole at the edge, unless it is trimmed', async () => {
    const upright = place(sampleOf(form), about((0.3 * 180) / Math.PI), SIZE);
    const cut = place(upright, translation(-29, 0), SIZE);
    expect(await boxesOf(cut)).toEqual(close([1, 26, 10, 4, 0]));
    expect(await boxesOf(cut, { trimRotatedBoxes: true })).toEqual(close([3, 26, 6, 4, 0]));
    // What was cut stays cut, as at the seam of a mosaic.
    const mirrored = place(cut, mirrorX(40), SIZE);
    expect(await boxesOf(mirrored, { trimRotatedBoxes: true })).toEqual(close([37, 26, 6, 4, 0]));
    const slanted = await boxesOf(place(sampleOf(form), translation(-30, 0), SIZE), { trimRotatedBoxes: true });
    expect(slanted.slice(2)).toEqual(close([5 + 2 * Math.tan(0.3), 4, 0.3]));
  });

  it('goes when only an empty corner of its upright box is left', async () => {
    const sample = place(sampleOf(form), translation(-34.5, 0), { width: 8, height: 24 });
    const batch = await batchOf([sample]);
    expect(batch.rotatedBoxes!.dims).toEqual([0, 5]);
    expect(Object.values(sample.context.tally.droppedInstances)).toEqual([1]);
  });
});

it('fits runs before they are resampled, and takes a bare box as it is', async () => {
  const runs = place(sampleOf({ shape: fillBox([25, 24, 35, 28], SIZE) }), about(-20), SIZE);
  expect(await boxesOf(runs)).toEqual(close([30, 26, 10, 4, Math.PI / 9]));
  const [x, y, width, height, angle] = await boxesOf(sampleOf({ box: [2, 2, 6, 12] }), { boxes: 'relative-xywh' });
  expect([x, y, width, height, angle]).toEqual(close([4, 7, 10, 4, -Math.PI / 2]));
  expect(angle).toBeGreaterThanOrEqual(-Math.PI / 2);
});

it('moves corners through a warp as it moves points', async () => {
  const keypoints = [0, 2, 4, 6].flatMap((at) => [corners[at], corners[at + 1], 2]);
  const [sample] = await applyTransform(seeded(3), sampleOf({ corners, keypoints }));
  const [{ instances }] = await applyTransform(perspective({ probability: 1 }), sample);
  expect(instances[0].corners).toEqual(instances[0].keypoints!.filter((_, at) => at % 3 < 2));
  expect(instances[0].corners).not.toEqual(corners);
});

it('refuses corners that are not eight numbers', () => {
  for (const bad of [
    [1, 2, 3, 4],
    [NaN, ...corners.slice(1)],
  ])
    expect(() => sampleOf({ corners: bad })).toThrow(/eight finite/);
});

it('is off by default, and pads with -1', async () => {
  expect(await batchOf([sampleOf({ corners })], { rotatedBoxes: undefined })).not.toHaveProperty('rotatedBoxes');
  const { rotatedBoxes } = padInstances(await batchOf([sampleOf(), sampleOf({ corners })]));
  expect(rotatedBoxes!.dims).toEqual([2, 1, 5]);
  expect([...rotatedBoxes!.data]).toEqual(close([-1, -1, -1, -1, -1, ...SHIP]));
});

describe('predictions', () => {
  const moved = () =>
    batchOf([place(sampleOf({ corners }), chain(about(40), mirrorX(64), scaling(0.5)), SIZE)], {
      labels: 'id',
      boxes: 'relative-cxcywh',
    });
  const ONE = { scores: [0.5], labels: [0] };

  it('come back to the source, in any convention of sides and angles', async () => {
    const batch = await moved();
    const [x, y, width, height, angle] = batch.rotatedBoxes!.data;
    for (const rotatedBoxes of [
      [x, y, width, height, angle],
      [x, y, height, width, angle + 2.5 * Math.PI],
    ]) {
      const [result] = toCocoResults(batch, [{ ...ONE, rotatedBoxes }]);
      expect(result.rotated_box).toEqual(close(SHIP));
      const [across, down] = [10 * Math.cos(0.3) + 4 * Math.sin(0.3), 10 * Math.sin(0.3) + 4 * Math.cos(0.3)];
      expect(result.bbox).toEqual(close([30 - across / 2, 26 - down / 2, across, down]));
    }
  });

  it('are dropped without area, and refused in another shape', async () => {
    const batch = await moved();
    expect(toCocoResults(batch, [{ ...ONE, rotatedBoxes: [9, 9, 5, -1, 1] }])).toEqual([]);
    expect(() => toCocoResults(batch, [{ ...ONE, rotatedBoxes: [9, 9, 5, 1] }])).toThrow(
      /length of rotatedBoxes must be 5/,
    );
    expect(() => toCocoResults(batch, [{ ...ONE, rotatedBoxes: [9, 9, 5, 1, NaN] }])).toThrow(/finite/);
  });
});
