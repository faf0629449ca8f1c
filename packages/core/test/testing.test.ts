import {
  addInstances,
  changeColors,
  drawPartner,
  keepInstances,
  mirrorX,
  place,
  transform,
  translation,
} from '@maskline/core';
import type { Instance, RawPicture, Sample, Transform } from '@maskline/core';
import { checkTransform } from '@maskline/core/testing';
import { mapPixels, render } from '@maskline/pixels';
import { catchError, concatWith, defer, EMPTY, filter, map, NEVER, Observable, ReplaySubject, shareReplay } from 'rxjs';
import { describe, expect, it } from 'vitest';

const plugin = (apply: Parameters<typeof transform>[1]) => () => transform('plugin', apply);
const mirror = (sample: Sample) => place(sample, mirrorX(sample.width), sample);
const shift = (sample: Sample, x: number) => place(sample, translation(x, 0), sample);

/** Mirrors the sample, then spoils each instance with the help of what it was before. */
const mirrorBut = (spoil: (moved: Instance, before: Instance) => Partial<Instance>) =>
  plugin((sample) => {
    const moved = mirror(sample);
    return { ...moved, instances: moved.instances.map((one, i) => ({ ...one, ...spoil(one, sample.instances[i]) })) };
  });

describe('a sound plugin passes', () => {
  const invert = { kind: 'linear', matrix: [-1, 0, 0, 255, 0, -1, 0, 255, 0, 0, -1, 255] } as const;
  const solarize = (picture: RawPicture) => ({ ...picture, data: picture.data.map((v) => (v > 127 ? 255 - v : v)) });
  it.each<[string, () => Transform]>([
    ['that moves', plugin((sample, random) => shift(mirror(sample), random.between(-60, 60)))],
    ['that changes colours', plugin((sample) => changeColors(sample, invert))],
    ['that maps pixels', plugin((sample) => mapPixels(sample, solarize))],
    ['that emits several samples', plugin((sample) => [sample, mirror(sample), shift(sample, 70)])],
    ['that emits only some', plugin((sample, random) => (random.chance(0.3) ? sample : []))],
    [
      'that draws a partner',
      plugin(async (sample, random) => {
        const partner = shift(await drawPartner(sample, random), 0);
        const canvas = { width: 2 * sample.width, height: sample.height };
        const [left, right] = [place(sample, translation(0, 0), canvas), place(partner, translation(161, 0), canvas)];
        const layers = [...left.layers, ...right.layers.slice(1)];
        return { ...left, layers, instances: [...left.instances, ...right.instances] };
      }),
    ],
  ])('%s', async (_, make) => {
    await expect(checkTransform(make, { render, seeds: 2, strict: true })).resolves.toBeUndefined();
  });
});

describe('a broken plugin fails', () => {
  let calls = 0;
  const broken: Record<string, [string, () => Transform, RegExp][]> = {
    repeatable: [
      ['draws from outside', plugin((sample) => shift(sample, ++calls % 7)), /two runs differ at outputs\[0\]\.matrix/],
      ['counts samples', () => map((sample, index) => shift(sample, index)), /after another sample/],
      [
        'adds unseeded noise',
        plugin((sample) => mapPixels(sample, (raw) => ({ ...raw, data: raw.data.fill(++calls, 0, 1) }))),
        /outputs\[0\]\.pixels\[0\]/,
      ],
    ],
    'input untouched': [
      [
        'edits an instance',
        plugin((sample) => (Object.assign(sample.instances[1], { label: 9 }), sample)),
        /input\.instances\[1\]\.label was changed/,
      ],
      [
        'writes into the source pixels',
        plugin((sample) => (((sample.source.picture as RawPicture).data[5] = 0), sample)),
        /input\.source\.picture\.data\[5\]/,
      ],
      [
        'edits a partner',
        plugin(async (sample, random) => (((await drawPartner(sample, random)).instances as Instance[]).pop(), sample)),
        /partner\.instances\.length/,
      ],
    ],
    'zero instances': [
      [
        'reads the first box',
        plugin((sample) => shift(sample, -sample.instances[0].box[0])),
        /no instances.*undefined/,
      ],
      [
        'adds a dummy box',
        plugin((sample) => addInstances(sample, sample.instances.length ? [] : [{ label: 0, box: [0, 0, 0, 0] }])),
        /dummy box/,
      ],
    ],
    'over 512 instances': [
      [
        'keeps the first 512',
        plugin((sample) => ({ ...sample, instances: sample.instances.slice(0, 512) })),
        /704 instances, seed 0: 192 instances are gone, but 0 were counted/,
      ],
    ],
    'labels follow pixels': [
      [
        'mirrors pixels only',
        plugin((sample) => ({ ...mirror(sample), instances: sample.instances })),
        /instance 0\/0 shows at .* outside its mask/,
      ],
      ['is three pixels out', plugin((sample) => ({ ...shift(sample, 3), layers: sample.layers })), /outside its mask/],
      ['leaves boxes behind', mirrorBut((_, { box }) => ({ box })), /outside its box/],
      ['leaves a bare box behind', mirrorBut((_, { box, mask }) => (mask ? {} : { box })), /0\/2 .* outside its box/],
      ['leaves keypoints behind', mirrorBut((_, { keypoints }) => ({ keypoints })), /at its keypoint/],
      [
        'does not swap left and right',
        mirrorBut((_, { keypoints }) => ({ keypoints: keypoints?.map((v, i) => (i % 3 === 0 ? 161 - v : v)) })),
        /left and right/,
      ],
      [
        'paints over a mask',
        plugin((sample) => mapPixels(sample, (raw) => ({ ...raw, data: raw.data.fill(0, 0, 3 * 161 * 14) }))),
        /does not show at .* inside its mask/,
      ],
      [
        'loses crowds',
        plugin((sample) => ({ ...sample, instances: sample.instances.filter(({ crowd }) => !crowd) })),
        /0\/3 still shows/,
      ],
      [
        'keeps an index in a byte',
        plugin((sample) => ({
          ...sample,
          instances: sample.instances.map((one, i, all) => ({ ...one, mask: all[i % 256].mask })),
        })),
        /704 instances.*0\/703/,
      ],
    ],
    'clean teardown': [
      ['never lets go of its source', () => shareReplay(), /still subscribed after unsubscribe/],
      [
        'subscribes at once',
        () => (source) => {
          const buffer = new ReplaySubject<Sample>();
          source.subscribe(buffer);
          return new Observable((subscriber) => buffer.subscribe(subscriber));
        },
        /before anyone subscribes/,
      ],
      [
        'works only once',
        () => (source) => {
          let subscriptions = 0;
          return defer(() => (subscriptions++ === 0 ? source : EMPTY));
        },
        /second subscription differs at the number of samples/,
      ],
      ['swallows errors', () => catchError(() => EMPTY), /swallows an error/],
    ],
  };

  describe.each(Object.entries(broken))('%s', (check, plugins) => {
    it.each(plugins)('if it %s', async (_, make, detail) => {
      const error = await checkTransform(make, { render, seeds: 1 }).catch((error) => error);
      expect(error).toMatchObject({ code: 'CHECK_FAILED', message: expect.stringContaining(`"${check}" failed on`) });
      expect(error.message).toMatch(detail);
    });
  });

  it('and does not hang, if it never completes', async () => {
    const checked = checkTransform(() => concatWith(NEVER), { render, timeout: 20 });
    await expect(checked).rejects.toThrow('did not complete within 20 ms');
  });
});

describe('only strict checks fail a plugin', () => {
  const each = (spoil: (one: Instance, sample: Sample) => Partial<Instance>) =>
    plugin((sample) => ({ ...sample, instances: sample.instances.map((one) => ({ ...one, ...spoil(one, sample) })) }));
  const rotated = (points: readonly number[]) => [...points.slice(3), ...points.slice(0, 3)];

  it.each<[string, () => Transform, RegExp]>([
    [
      'makes every box the canvas',
      each((_, { width, height }) => ({ box: [0, 0, width, height] })),
      /"tight boxes".* 0\/0 has the box \[0, 0, 161, 113\], but its object covers only \[12, 10, 78, 66\]/,
    ],
    [
      'widens a bare box',
      each(({ box: [x1, y1, x2, y2], mask }) => ({ box: [x1, y1, x2 + (mask ? 0 : 4), y2] })),
      /"tight boxes".* 0\/2/,
    ],
    ['permutes labels', each(({ label }) => ({ label: (label + 1) % 4 })), /"labels kept".* has label 1, but had 0/],
    ['changes category ids', each(() => ({ categoryId: 0 })), /0\/1 has categoryId 0, but had 1/],
    ['clears crowds', each(() => ({ crowd: false })), /0\/3 has crowd false/],
    ['strips masks', each(() => ({ mask: undefined })), /lost its mask/],
    ['strips keypoints', each(() => ({ keypoints: undefined })), /lost its keypoints/],
    ['strips fields', each(() => ({ fields: undefined })), /lost its fields/],
    ['unlabels keypoints', each(({ keypoints }) => ({ keypoints: keypoints?.map(() => 0) })), /not counted/],
    ['reorders keypoints', each(({ keypoints }) => ({ keypoints: keypoints && rotated(keypoints) })), /keypoint 0/],
    ['doubles instances', plugin((one) => ({ ...one, instances: [...one.instances, ...one.instances] })), /twice/],
    ['emits nothing', () => filter(() => false), /"emits instances".* no sample/],
    ['drops every instance', plugin((sample) => keepInstances(sample, 'all', () => false)), /no instance with/],
  ])('that %s', async (_, make, detail) => {
    // The first six checks run first, and are all that there is without `strict`.
    const error = await checkTransform(make, { render, seeds: 1, strict: true }).catch((error) => error);
    expect(error.message).toMatch(/"(emits instances|labels kept|tight boxes)" failed/);
    expect(error.message).toMatch(detail);
  });

  it('and they are off unless asked for', async () => {
    await expect(checkTransform(() => filter(() => false), { render, seeds: 1 })).resolves.toBeUndefined();
  });
});

describe('options', () => {
  it('skips only the checks that are named', async () => {
    const make = mirrorBut((_, { box }) => ({ box }));
    await expect(checkTransform(make, { render, seeds: 1, skip: ['labels follow pixels'] })).resolves.toBeUndefined();
    await expect(checkTransform(make, { render, seeds: 1, skip: ['repeatable'] })).rejects.toThrow('outside its box');
  });

  it.each([
    [plugin(mirror)(), { render }, 'a function that makes the transform'],
    [plugin(mirror), undefined, 'render must be'],
    [plugin(mirror), { render, skip: ['speed'] }, 'skip must be one of repeatable'],
    [plugin(mirror), { render, seeds: 0 }, 'seeds must be'],
    [plugin(mirror), { render, runs: 2 }, 'unknown option runs'],
  ])('refuses wrong ones (%#)', async (make, options, message) => {
    await expect(checkTransform(make as never, options as never)).rejects.toThrow(message);
  });
});
