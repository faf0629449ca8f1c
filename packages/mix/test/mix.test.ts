import { collator } from '@maskline/collate';
import { createSample, type InstanceInput, type Sample, transform, type Transform } from '@maskline/core';
import { copyPaste, mixup, mosaic } from '@maskline/mix';
import { IMAGENET, normalize } from '@maskline/normalize';
import { render } from '@maskline/pixels';
import { filter, pipe } from 'rxjs';
import { describe, expect, it } from 'vitest';
import {
  greySample,
  gridOf,
  levelsOf,
  rectangle,
  resultOf,
  unreadSample,
} from '../../../test/support/small-samples.js';

const flat = (width: number, height: number, level: number, instances: InstanceInput[] = []) =>
  greySample(width, height, () => level, { instances, imageId: level, file: `${level}.png` });

const mix = (sample: Sample, others: Sample[], step: Transform, seed = 1) =>
  resultOf(sample, step, seed, { partners: { length: others.length, get: (index) => others[index] } });

describe('mosaic', () => {
  it('sets four fitted images around the centre', async () => {
    const sample = flat(4, 2, 1, [{ id: 'own', label: 0, box: [0, 0, 4, 2] }]);
    const partner = flat(3, 6, 2, [{ id: 'other', label: 1, box: [0, 0, 3, 6], keypoints: [3, 3, 2] }]);
    const result = await mix(sample, [partner], mosaic({ size: 2, centerRange: [0.5, 0.5], fill: 9 }));
    expect(levelsOf(await render(result)).join('')).toBe('9929' + '1129' + '9229' + '9229');
    expect(result.instances.map(({ id, box }) => `${id} ${box}`)).toEqual([
      'own 0,1,2,2',
      'other 2,0,3,2',
      'other 1,2,2,4',
      'other 2,2,3,4',
    ]);
    expect(result).toMatchObject({ source: { imageId: 1 }, matrix: [0.5, 0, 0, 0, 0.5, 1], keypointCount: 1 });
  });

  it('sets antialiasing also on images that already fit', async () => {
    const { layers } = await mix(flat(2, 2, 1), [flat(4, 4, 2)], mosaic({ size: 2, antialias: false }));
    expect(layers.flatMap((layer) => (layer.kind === 'picture' ? layer.antialias : []))).toEqual(Array(4).fill(false));
  });

  it('gives each partner randomness of its own', async () => {
    const draws: number[] = [];
    const partner = transform('record', (sample, random) => (draws.push(random.between(0, 1)), sample));
    await mix(flat(2, 2, 1), [flat(2, 2, 2)], pipe(partner, mosaic({ size: 2, partner })));
    expect(new Set(draws).size).toBe(4);
  });
});

describe('mixup', () => {
  it('blends where the partner lies, and keeps the instances of both', async () => {
    const sample = flat(4, 1, 100, [{ id: 'own', label: 0, box: [0, 0, 4, 1] }]);
    const partner = flat(4, 2, 200, [{ id: 'other', label: 0, box: [0, 0, 4, 2] }]);
    const result = await mix(sample, [partner], mixup({ alpha: 1e6 }));
    expect(levelsOf(await render(result))).toEqual([150, 150, 100, 100]);
    expect(result.instances.map(({ id, box }) => `${id} ${box}`)).toEqual(['own 0,0,4,1', 'other 0,0,2,1']);
  });

  it.each([0.2, 1.5, 32])('draws weights with the mean and variance of Beta(%d)', async (alpha) => {
    const [sample, step] = [unreadSample(2, 2), mixup({ alpha })];
    const results = await Promise.all(Array.from({ length: 3000 }, (_, seed) => mix(sample, [sample], step, seed)));
    const offsets = results.map(({ layers }) => layers[1].opacity! - 0.5);
    const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
    expect(Math.abs(mean(offsets))).toBeLessThan(0.03);
    expect(Math.abs(mean(offsets.map((offset) => offset ** 2)) * 4 * (2 * alpha + 1) - 1)).toBeLessThan(0.1);
  });
});

describe('copyPaste', () => {
  const donor = flat(8, 4, 2, [
    { id: 'pasted', label: 0, shape: rectangle([3, 0, 8, 3]), keypoints: [4, 1, 2, 1, 1, 2] },
    { id: 'crowd', label: 0, shape: rectangle([0, 0, 2, 2]), crowd: true },
    { id: 'bare', label: 0, box: [0, 2, 2, 4] },
  ]);
  const sample = flat(8, 4, 1, [
    { id: 'cut', label: 0, shape: rectangle([1, 1, 6, 3]), keypoints: [1.5, 1.5, 2, 5, 2, 2] },
    { id: 'covered', label: 0, shape: rectangle([6, 0, 8, 2]) },
    { id: 'clear', label: 0, box: [0.2, 3, 4.2, 4], shape: rectangle([0, 3, 4, 4]) },
    { id: 'cut box', label: 0, box: [0.25, 0.25, 4, 1.75] },
    { id: 'covered box', label: 0, box: [4, 0, 6, 2] },
  ]);

  it('pastes masked objects, and cuts what lies beneath', async () => {
    const result = await mix(sample, [donor], copyPaste({ share: 1 }));
    expect(levelsOf(await render(result)).join('')).toBe('11122222'.repeat(3) + '11111111');
    expect(result.instances).toMatchObject([
      { id: 'cut', box: [1, 1, 3, 3], keypoints: [1.5, 1.5, 2, 5, 2, 1], visibility: 0.4 },
      { id: 'clear', box: [0.2, 3, 4.2, 4], visibility: 1 },
      { id: 'cut box', box: [0.25, 0.25, 3, 1.75], visibility: 0.75 },
      { id: 'pasted', box: [3, 0, 8, 3], keypoints: [4, 1, 2, 1, 1, 1] },
    ]);
    expect(gridOf(result, 0)).toEqual(['........', '.##.....', '.##.....', '........']);
    expect(result.instances[0].mask!.occluders[0]).toBe(result.layers[1].alpha);
    expect(result.context.tally.droppedInstances).toEqual({ occluded: 2 });
  });

  it('drops what is mostly covered, and always pastes one', async () => {
    const result = await mix(sample, [donor], copyPaste({ share: 0, minVisibility: 0.75 }));
    expect(result.instances.map(({ id }) => id)).toEqual(['clear', 'cut box', 'pasted']);
    expect(result.context.tally.droppedInstances).toEqual({ occluded: 2, 'low-visibility': 1 });
  });

  it('draws again when a partner has nothing to paste', async () => {
    for (const seed of [1, 2, 3, 4, 5, 6]) {
      const result = await mix(flat(8, 4, 1), [flat(8, 4, 3), donor], copyPaste(), seed);
      expect(result.instances.map(({ id }) => id)).toEqual(['pasted']);
    }
  });
});

describe.each([
  ['mosaic', (partner?: Transform) => mosaic({ size: 8, centerRange: [0.5, 0.5], partner })],
  ['mixup', (partner?: Transform) => mixup({ partner })],
  ['copyPaste', (partner?: Transform) => copyPaste({ partner })],
])('partners of %s', (name, make) => {
  const object = { id: 5, label: 0, box: [1, 1, 4, 4], shape: rectangle([1, 1, 4, 4]) } as const;

  it('are the same for a seed, and are not decoded', async () => {
    const others = [1, 2, 3, 4, 5, 6].map((id) => unreadSample(8, 8, [{ ...object, id }]));
    const ids = async (seed: number) =>
      (await mix(unreadSample(8, 8), others, make(), seed)).instances.map((i) => i.id);
    const drawn = await Promise.all([1, 2, 3, 4, 5].map(ids));
    expect(await Promise.all([1, 2, 3, 4, 5].map(ids))).toEqual(drawn);
    expect(new Set(drawn.map(String)).size).toBeGreaterThan(1);
  });

  it('may have no instances', async () => {
    expect((await mix(flat(8, 8, 1), [flat(5, 7, 2)], make())).instances).toEqual([]);
  });

  it('are given up, with a warning, when their transform passes none', async () => {
    let tries = 0;
    const result = await mix(flat(8, 8, 1, [object]), [flat(8, 8, 2, [object])], make(filter(() => ++tries < 0)));
    const warnings = result.context.tally.warnings.NO_USABLE_PARTNER.count;
    expect([result.instances.length, warnings, tries]).toEqual(name === 'mosaic' ? [1, 3, 30] : [1, 1, 10]);
  });

  it('are named when their polygon is broken', async () => {
    const broken = flat(8, 8, 2, [{ ...object, shape: [[1, 1, NaN, 1, 4, 4]] }]);
    const expected = { code: 'BAD_POLYGON', stage: name, file: '2.png', imageId: 2, annotationId: 5 };
    await expect(mix(flat(8, 8, 1), [broken], make())).rejects.toMatchObject(expected);
  });

  it('are named when their file is missing', async () => {
    const picture = { kind: 'encoded', file: 'missing.jpg', width: 8, height: 8 } as const;
    const result = await mix(flat(8, 8, 1), [createSample({ picture, imageId: 2, instances: [object] })], make());
    await expect(collator().prepare(result)).rejects.toMatchObject({ file: 'missing.jpg' });
  });

  it('need a dataset, and come before normalize', async () => {
    const sample = flat(8, 8, 1, [object]);
    await expect(resultOf(sample, make())).rejects.toMatchObject({ code: 'NO_PARTNERS' });
    for (const step of [make(normalize(IMAGENET)), pipe(normalize(IMAGENET), make())]) {
      await expect(mix(sample, [sample], step)).rejects.toMatchObject({ code: 'ALREADY_NORMALIZED' });
    }
  });
});

it.each([
  [() => mosaic({} as never), /size must be an integer/],
  [() => mixup(0.5 as never), /options must be an object/],
  [() => copyPaste({ p: 0.5 } as never), /unknown option p/],
  [() => copyPaste({ partner: [] as never }), /join several with pipe/],
])('refuses bad options when the operator is made (%#)', (make, message) => {
  expect(make).toThrow(message);
});
