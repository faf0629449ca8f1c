import { type Box, createRandom, createTally, type InstanceInput, type Transform } from '@maskline/core';
import { crop, instanceCrop, type InstanceCropOptions } from '@maskline/crop-jitter';
import { pipe } from 'rxjs';
import { expect, it } from 'vitest';
import { rectangle, resultOf, unreadSample, viewsOf } from '../../../test/support/small-samples.js';

/** Nine people for one traffic light, and no zebra. */
const partners = {
  length: 1,
  fingerprint: 'street',
  categories: ['person', 'traffic light', 'zebra'].map((name, id) => ({ id, name })),
  summary: () => ({ labels: [...Array(9).fill(0), 1] }),
  get: () => unreadSample(1, 1),
};
const at = (label: number, x: number, more = {}): InstanceInput => ({ label, box: [x, 4, x + 2, 6], ...more });
const street = unreadSample(60, 10, [at(0, 4), at(1, 30), at(2, 54, { crowd: true })]);

async function results(sample: typeof street, step: Transform, count: number) {
  const all = [];
  for (let seed = 0; seed < count; seed++) all.push(await resultOf(sample, step, seed, { partners }));
  return all;
}

const labelsAfter = async (options: Partial<InstanceCropOptions>, count: number) =>
  (await results(street, instanceCrop({ size: 6, ...options }), count)).map(({ instances }) => instances[0]?.label);

it('draws every position that holds the box and lies in the image, and no other', async () => {
  for (let seed = 0; seed < 12; seed++) {
    const random = createRandom(seed);
    const [x, y] = [random.between(0, 14), random.between(0, 8)];
    const box: Box = [x, y, x + random.between(1, 3), y + random.between(1, 3)];
    const expected = [];
    for (let left = 0; left + 5 <= 17; left++) {
      for (let top = 0; top + 4 <= 11; top++) {
        if (left <= x && top <= y && left + 5 >= box[2] && top + 4 >= box[3]) expected.push(`${left} ${top}`);
      }
    }
    const step = instanceCrop({ size: { width: 5, height: 4 } });
    const drawn = await results(unreadSample(17, 11, [{ label: 0, box }]), step, 80);
    expect(new Set(drawn.map(({ matrix }) => `${-matrix[2]} ${-matrix[5]}`))).toEqual(new Set(expected));
  }
});

it('centres without jitter, and pads a smaller image right and below', async () => {
  const result = await resultOf(unreadSample(60, 10, [at(0, 30)]), instanceCrop({ size: 12, jitter: 0 }));
  expect(result).toMatchObject({ width: 12, height: 12, instances: [{ box: [5, 4, 7, 6] }] });
});

it.each([0, 1])('shows some of a mask that is larger than the crop, at a jitter of %d', async (jitter) => {
  const corner = unreadSample(50, 40, [{ label: 0, shape: [[2, 2, 4, 2, 4, 36, 48, 36, 48, 38, 2, 38]] }]);
  for (const { instances } of await results(corner, instanceCrop({ size: 5, jitter }), 40)) {
    expect(instances).toHaveLength(1);
  }
});

it('passes over an instance of which only the box is left, and counts its drop once', async () => {
  const gone = { label: 0, box: [0, 0, 20, 10] as Box, shape: rectangle([0, 0, 4, 10]) };
  const steps = pipe(crop({ size: { width: 50, height: 10 }, left: 5 }), instanceCrop({ size: 6 }));
  for (const { instances, context } of await results(unreadSample(60, 10, [gone, at(1, 40)]), steps, 20)) {
    expect(instances).toMatchObject([{ label: 1 }]);
    expect(Object.values(context.tally.droppedInstances)).toEqual([1]);
  }
});

it('chooses by name', async () => {
  expect(new Set(await labelsAfter({ classes: ['traffic light'] }, 20))).toEqual(new Set([1]));
});

it.each([
  [0, 1 / 2],
  [0.5, 3 / 4],
  [1, 9 / 10],
])('at a rarity of %d gives the rare class a share of %d, and a crowd none', async (rarity, share) => {
  const labels = await labelsAfter({ rarity }, 400);
  expect(new Set(labels)).toEqual(new Set([0, 1]));
  expect(labels.filter((label) => label === 1).length / 400).toBeCloseTo(share, 1);
});

it('with nothing to choose crops anywhere or skips, but never in evaluation', async () => {
  const options = { size: 6, classes: ['zebra'] };
  expect(
    new Set((await results(street, instanceCrop(options), 20)).map(({ matrix }) => matrix[2])).size,
  ).toBeGreaterThan(9);
  const [skipping, tally] = [instanceCrop({ ...options, ifNone: 'skip' }), createTally()];
  expect(await viewsOf(street, skipping, 1, { partners, tally })).toEqual([]);
  expect(tally.skippedSamples).toEqual({ 'no-chosen-instance': 1 });
  expect(await viewsOf(street, skipping, 1, { partners, evaluation: true })).toMatchObject([{ width: 6 }]);
});

it('says what is wrong with its classes, also on an image without instances', async () => {
  const run = (name: string, options = { partners } as object) =>
    resultOf(unreadSample(9, 9), instanceCrop({ size: 4, classes: [name] }), 1, options);
  await expect(run('Traffic_Light')).rejects.toThrow('did you mean "traffic light"?');
  await expect(run('bus')).rejects.toThrow('it has person, traffic light, zebra');
  await expect(run('person', {})).rejects.toMatchObject({ code: 'NO_DATASET', kind: 'usage' });
  for (const classes of ['person', [], [1]]) {
    expect(() => instanceCrop({ size: 4, classes } as never)).toThrow('classes must be a list of at least one name');
  }
});
