import { createSample, fillMask, mirrorX, movePoint, invert, place, rotation, settle } from '@maskline/core';
import { chain, scaling, transform, translation } from '@maskline/core';
import { occlude } from '@maskline/core/plugin';
import { checkTransform } from '@maskline/core/testing';
import { runsBox, toBitmap } from '@maskline/masks';
import { render, warp } from '@maskline/pixels';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

const SIZE = { width: 45, height: 31 };
const near = (values) => values.map((value) => expect.closeTo(value, 3));
const rectangle = (x1, y1, x2, y2) => [[x1, y1, x2, y1, x2, y2, x1, y2]];

/** Red and green rise with x and y, so a pixel tells where it came from. */
function ramps(instances = [], rest = {}) {
  const { width, height } = SIZE;
  const level = (at) => [5 * (Math.floor(at / 3) % width), 8 * Math.floor(at / 3 / width), 77][at % 3];
  const data = Uint8Array.from({ length: 3 * width * height }, (_, at) => level(at));
  return createSample({ picture: { kind: 'raw', width, height, data }, instances, ...rest });
}

const objects = () => [
  {
    label: 0,
    shape: [[6, 4, 30, 7, 14, 13, 25, 27, 3, 22]],
    keypoints: [8, 8, 2, 20, 8, 1, 6, 20, 2],
    keypointMirror: [0, 2, 1],
  },
  { label: 1, shape: rectangle(28, 15, 45, 31), crowd: true, fields: { track: 7 } },
  { label: 2, box: [1, 1, 4.5, 3] },
];

const waves = (height, length) => (x, y) => [x + height * Math.sin(y / length), y + height * Math.cos(x / length)];

const lens =
  (strength, { width, height }) =>
  (x, y) => {
    const [dx, dy] = [x - width / 2, y - height / 2];
    const gain = 1 + (4 * strength * (dx * dx + dy * dy)) / (width * width + height * height);
    return [width / 2 + gain * dx, height / 2 + gain * dy];
  };

describe('warp', () => {
  it.each([
    ['a crop', translation(-10, -5)],
    ['a mirror', mirrorX(SIZE.width)],
    ['an enlargement', chain(scaling(2), translation(-20, 0))],
    ['a turn', chain(rotation(20), translation(-8, 6))],
  ])('treats labels as place does under %s', async (_, matrix) => {
    const [placed, warped] = [ramps(objects()), ramps(objects())];
    const expected = place(placed, matrix, SIZE).instances;
    const { instances } = await warp(warped, (x, y) => movePoint(invert(matrix), x, y));
    expect(instances).toEqual(
      expected.map((one) => ({
        ...one,
        box: near(one.box),
        visibility: expect.closeTo(one.visibility, 3),
        keypoints: one.keypoints && near(one.keypoints),
        mask: one.mask && expect.anything(),
      })),
    );
    expect(warped.context.tally).toEqual({ ...placed.context.tally, milliseconds: expect.anything() });
  });

  it('gives the pixels and masks of a plain reference, within boxes that hold them, under any smooth map', () => {
    const amount = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);
    const maps = fc.oneof(
      fc.tuple(amount(0, 6), amount(2, 20)).map(([height, length]) => waves(height, length)),
      amount(-0.6, 0.6).map((strength) => lens(strength, SIZE)),
      amount(5, 40).map((edge) => (x, y) => (x + y < edge ? [NaN, NaN] : [x, y])),
    );
    const sizes = fc.record({ width: fc.integer({ min: 1, max: 50 }), height: fc.integer({ min: 1, max: 40 }) });
    const property = async (map, size) => {
      const sample = ramps(objects());
      const result = await warp(sample, map, size, { fill: [1, 2, 3] });
      const { data } = await render(result);
      const masks = sample.instances.slice(0, 2).map(({ id, mask }) => {
        const moved = result.instances.find((one) => one.id === id);
        const after = moved && toBitmap(fillMask(moved.mask, size));
        return { before: toBitmap(fillMask(mask, SIZE)), after, box: moved?.box };
      });
      const faults = [];
      for (let pixel = 0; pixel < size.width * size.height; pixel++) {
        const [u, v] = [(pixel % size.width) + 0.5, Math.floor(pixel / size.width) + 0.5];
        const [x, y] = map(u, v);
        if ([x, y].some((value) => Math.abs(value - Math.round(value)) < 0.1)) continue;
        const shows = x >= 0 && y >= 0 && x < SIZE.width && y < SIZE.height;
        const ramp = (value, side) => Math.min(Math.max(value - 0.5, 0), side - 1);
        const color = shows ? [5 * ramp(x, SIZE.width), 8 * ramp(y, SIZE.height), 77] : [1, 2, 3];
        if (color.some((level, channel) => Math.abs(level - data[3 * pixel + channel]) > 1.1)) faults.push([u, v]);
        for (const { before, after, box } of masks) {
          const inside = shows ? before[Math.floor(y) * SIZE.width + Math.floor(x)] : 0;
          if (inside !== (after?.[pixel] ?? 0)) faults.push(['mask', u, v]);
          else if (inside && Math.max(box[0] - u, box[1] - v, u - box[2], v - box[3]) > 0.1) faults.push(['box', u, v]);
        }
      }
      expect(faults).toEqual([]);
      const { keypoints = [] } = result.instances.find(({ id }) => id === 0) ?? {};
      for (let at = 0; at < keypoints.length; at += 3) {
        if (keypoints[at + 2] === 0) continue;
        const [x, y] = map(keypoints[at], keypoints[at + 1]);
        const misses = [0, 3, 6]
          .map((from) => sample.instances[0].keypoints.slice(from))
          .map(([a, b]) => Math.hypot(a - x, b - y));
        expect(Math.min(...misses)).toBeLessThan(0.25);
      }
    };
    return fc.assert(fc.asyncProperty(maps, sizes, property), { seed: 1, numRuns: 50 });
  });

  it('follows the sides of a box where they bend', async () => {
    const bow = (x, y) => [x, y - 5 * Math.sin((Math.PI * x) / 40)];
    const { instances } = await warp(ramps([{ label: 0, box: [0, 5, 40, 15] }]), bow);
    expect(instances[0].box.map(Math.round)).toEqual([0, 5, 40, 20]);
  });

  it('keeps out what was cropped or covered, and carries the rest of the sample along', async () => {
    const rest = { fields: { a: 1 }, fieldNames: { fields: ['track'], imageFields: ['a'] }, file: 'a.png' };
    const sample = ramps([{ label: 0, shape: rectangle(5, 5, 40, 25) }], rest);
    const cropped = place(sample, translation(0, 0), { width: 30, height: 31 }, { antialias: false });
    const covered = occlude(place(cropped, translation(0, 0), SIZE), [0, 0, 45, 10]);
    const result = settle(await warp(covered, (x, y) => [x - 2, y]));
    expect(runsBox(fillMask(result.instances[0].mask, result))).toEqual([7, 10, 32, 25]);
    expect(result).toMatchObject({ fields: rest.fields, fieldNames: rest.fieldNames, source: { file: 'a.png' } });
    expect(result.layers).toMatchObject([{ antialias: false }]);
  });

  const bend = () => transform('bend', (sample) => warp(sample, lens(0.2, sample)));

  it('passes the shared checks as a lens', () => checkTransform(bend, { render, strict: true, seeds: 1 }));

  it('fails them if a box is then grown', async () => {
    const grow = transform('grow', (sample) => ({
      ...sample,
      instances: sample.instances.map((one) => ({ ...one, box: one.box.with(2, one.box[2] + 6) })),
    }));
    const make = () => (samples) => samples.pipe(bend(), grow);
    const skip = ['repeatable', 'input untouched', 'over 512 instances', 'labels follow pixels', 'clean teardown'];
    await expect(checkTransform(make, { render, strict: true, seeds: 1, skip })).rejects.toThrow('tight boxes');
  });

  it.each([
    ['BAD_WARP', () => warp(ramps(), [1, 0, 0, 0, 1, 0])],
    ['BAD_WARP', () => warp(ramps(), (x, y) => ({ x, y }))],
    ['BAD_SIZE', () => warp(ramps(), waves(1, 9), { width: 2.5, height: 3 })],
    ['TOO_MANY_PIXELS', () => warp(ramps(), waves(1, 9), { width: 1e5, height: 1e5 })],
    ['UNKNOWN_OPTION', () => warp(ramps(), waves(1, 9), SIZE, { border: 1 })],
    ['ALREADY_NORMALIZED', () => warp({ ...ramps(), normalization: {} }, waves(1, 9))],
    [
      'UNKNOWN_KEYPOINT_PAIRS',
      () => warp(ramps([{ ...objects()[0], keypointMirror: undefined }]), (x, y) => [45 - x, y]),
    ],
  ])('refuses a wrong call with %s', (code, call) => expect(call()).rejects.toMatchObject({ code }));
});
