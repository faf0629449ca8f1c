// Stuff and class maps through the plugins.
import { matchAnchors, retinaNetAnchors } from '@maskline/anchor-targets';
import { applyTransform, chain, fillMask, keepInstances, mirrorX, place } from '@maskline/core';
import { rotation, type Sample, scaling, seeded, sequence, type Transform, translation } from '@maskline/core';
import { affine, boxSafeCrop, classRatioCrop, crop, filterBoxes, instanceCrop, iouCrop } from '@maskline/crop-jitter';
import { flip } from '@maskline/crop-jitter';
import { toBitmap } from '@maskline/masks';
import { copyPaste, cutmix, mixup, mosaic } from '@maskline/mix';
import { perspective } from '@maskline/perspective';
import { erase, eraseHoles } from '@maskline/photometric';
import { mapPixels } from '@maskline/pixels';
import { pad } from '@maskline/resize-chunked';
import { toCocoAnnotations } from '@maskline/rle-io';
import fc from 'fast-check';
import { concatMap } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { batchOf, drawn, sceneOf } from './support/class-maps.js';

const grid = (width: number, height: number, markAt: (x: number, y: number) => string | number): string[] =>
  Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => markAt(x, y)).join(''));

async function run(steps: Transform[], sample: Sample, seed = 1, partner = sample): Promise<Sample> {
  const partners = { length: 1, get: () => partner };
  return (await applyTransform(sequence([seeded(seed, { partners }), ...steps]), sample))[0];
}

const labelsOf = ({ instances }: Sample) => instances.filter(({ crowd }) => !crowd).map(({ label }) => label);
const SEEDS = [1, 2, 3, 4, 5, 6];

it('gives each pixel one segment after any affine move: the one under its centre', () => {
  const rows = grid(13, 9, (x, y) => ((x >> 1) * (y + 2) + y) % 4);
  const scene = sceneOf(rows);
  const size = { width: 24, height: 22 };
  // Round values put many centres on the borders between segments.
  const either = (round: number[], min: number, max: number) =>
    fc.oneof(fc.constantFrom(...round), fc.double({ min, max, noNaN: true }));
  const [scale, shift] = [either([0.5, 1, 1.5, 2, Math.SQRT2], 0.3, 3), either([0, 0.5, 0.25], -3, 3)];
  const turn = either([0, 30, 45, 90, 180, 270], -180, 180);
  const moves = fc.record({ x: scale, y: scale, turn, shear: either([0, 1], -1, 1), shift, mirror: fc.boolean() });
  const property = fc.property(moves, ({ x, y, turn, shear, shift, mirror }) => {
    const centred = chain(mirror ? mirrorX(13) : translation(0, 0), translation(-6, -4));
    const sheared = chain(chain(centred, scaling(x, y)), [1, shear, 0, 0, 1, 0]);
    const matrix = chain(chain(sheared, rotation(turn)), translation(12 + shift, 11 + shift));
    const moved = place(scene, matrix, size);
    const bitmaps = moved.instances.map(({ label, mask }) => ({ label, bits: toBitmap(fillMask(mask!, moved)) }));
    const [a, b, c, d, e, f] = matrix;
    for (let at = 0; at < size.width * size.height; at++) {
      const [u, v] = [(at % size.width) + 0.5 - c, Math.floor(at / size.width) + 0.5 - f];
      const source = [e * u - b * v, a * v - d * u].map((value) => value / (a * e - b * d));
      const near = [-1e-6, 1e-6].flatMap((dx) =>
        [-1e-6, 1e-6].map((dy) => rows[Math.floor(source[1] + dy)]?.[Math.floor(source[0] + dx)] ?? ''),
      );
      const found = bitmaps.flatMap(({ label, bits }) => (bits[at] ? label : [])).join();
      if (!near.includes(found)) throw new Error(`pixel ${at} has [${found}], not one of ${near}`);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

describe('fill is ignored, and is no background', () => {
  const rendered: Transform = concatMap((sample) => mapPixels(sample, (picture) => picture));
  const turned = affine({ rotate: [-40, 40], scale: [0.6, 0.8] });
  const whole = { probability: 1 };

  it.each<[string, Transform[]]>([
    ['a padding crop', [crop({ size: 20, left: 5, top: -3 })]],
    ['a turn', [turned]],
    ['a mosaic', [mosaic({ size: 24, fill: 0 }), flip(whole)]],
    ['a warp of padding', [pad({ border: 4 }), perspective(whole)]],
    [
      'padding that was rendered and then moved',
      [pad({ border: 4 }), rendered, flip(whole), rendered, pad({ border: 1 })],
    ],
    ['a blend of padded images', [pad({ border: 4 }), mixup({ partner: pad({ border: 4 }) })]],
    ['erased holes', [eraseHoles({ count: [3, 3] }), erase(whole), rendered]],
  ])('after %s', async (_, steps) => {
    const scene = sceneOf(grid(24, 16, (x) => (x < 8 ? 0 : '.')));
    const batch = await batchOf([await run(steps, scene)], { labels: 'from-one' });
    const marks = [...drawn(batch).join('')];
    // The picture is white and fills are black. Resampling may blend the two at an edge.
    const shownAt = (isLevel) => [...new Set(marks.filter((_, at) => isLevel(batch.images.data[at])))].sort();
    expect(shownAt((level) => level === 0)).toEqual(['?']);
    expect(shownAt((level) => level === 255)).toEqual(['0', '1']);
  });

  it.each([0, 'noise'] as const)('in a hole of %s, unless its labels are kept', async (fill) => {
    const scene = sceneOf(grid(12, 12, (x) => (x % 2 ? 0 : '.')));
    const mapOf = async (labels) =>
      drawn(await batchOf([await run([erase({ ...whole, fill, labels })], scene)], { labels: 'from-one' }));
    const { data } = (await batchOf([await run([erase(whole)], scene)])).images;
    expect(await mapOf('cut')).toEqual(grid(12, 12, (x, y) => (data[12 * y + x] === 0 ? '?' : x % 2)));
    expect(await mapOf('keep')).toEqual(grid(12, 12, (x) => x % 2));
  });
});

describe('in a street of sky, road, a thin pole, void and one car', () => {
  const STREET = grid(20, 20, (x, y) =>
    x > 13 && x < 18 && y > 13 && y < 18 ? 3 : x === 1 ? 2 : x === 3 ? '?' : Number(y > 9),
  );
  const street = () => sceneOf(STREET, { things: '3' });
  const within = ({ matrix, width, height }: Sample) =>
    STREET.slice(-matrix[5], height - matrix[5]).map((row) => row.slice(-matrix[2], width - matrix[2]));

  it('box filters drop only the car', async () => {
    for (const filter of [
      filterBoxes({ minSide: 5 }),
      crop({ size: { width: 15, height: 11 }, top: 5, minVisibility: 1 }),
    ]) {
      expect(labelsOf(await run([filter], street()))).toEqual([0, 1, 2]);
    }
    expect(labelsOf(await run([filterBoxes({ maxAspect: 1 })], street()))).toEqual([0, 1, 2, 3]);
  });

  it("void is kept by anyone's filter, and is neither counted nor written", async () => {
    const none = keepInstances(street(), 'unwanted', () => false);
    const outside = await run([crop({ size: 1 })], none);
    expect([none.instances.length, outside.instances.length]).toEqual([1, 0]);
    expect(outside.context.tally.droppedInstances).not.toHaveProperty('outside');
    expect(toCocoAnnotations(street()).map(({ category_id }) => category_id)).toEqual([0, 1, 2, 3]);
  });

  it.each([
    ['iouCrop', iouCrop({ thresholds: [0] })],
    ['boxSafeCrop', boxSafeCrop()],
    ['instanceCrop', instanceCrop({ size: 8 })],
  ])('%s goes by the car, and only cuts the rest', async (_, step) => {
    for (const seed of SEEDS) {
      const cut = await run([step], street(), seed);
      expect(labelsOf(cut)).toContain(3);
      expect(cut.width * cut.height).toBeLessThan(400);
      expect(drawn(await batchOf([cut]))).toEqual(within(cut));
    }
  });

  it('instanceCrop takes stuff that is named, or where there is nothing else', async () => {
    const categories = ['sky', 'road', 'pole', 'car'].map((name, id) => ({ id, name, stuff: id < 3 }));
    const dataset = { categories, length: 1, get: street };
    const steps = sequence([seeded(1, { partners: dataset }), instanceCrop({ size: 2, classes: ['pole'] })]);
    expect(labelsOf((await applyTransform(steps, street()))[0])).toContain(2);
    const dot = sceneOf(grid(20, 20, (x, y) => (x === 5 && y === 7 ? 1 : '?')));
    expect(labelsOf(await run([instanceCrop({ size: 2 })], dot))).toEqual([1]);
  });

  it('copyPaste pastes only the car, and stuff is no obstacle', async () => {
    const pasted = await run([copyPaste({ source: 'mirror', share: 1, maxOverlap: 0.01, minVisibility: 1 })], street());
    expect(labelsOf(pasted)).toEqual([0, 1, 2, 3, 3]);
    expect(drawn(await batchOf([pasted]))).toEqual(
      grid(20, 20, (x, y) => (STREET[y][19 - x] === '3' ? 3 : STREET[y][x])),
    );
  });

  it('anchors match only the car', () => {
    const anchors = retinaNetAnchors({ width: 20, height: 20 }, { convention: 'torchvision' });
    const { instances } = street();
    const alone = matchAnchors(anchors, [instances[3]]).map((match) => (match === 0 ? 3 : match));
    expect(matchAnchors(anchors, instances)).toEqual(alone);
  });
});

it("cutmix puts the partner's segments where it shows the partner", async () => {
  const partner = sceneOf(grid(16, 10, () => 1));
  partner.source.picture.data.fill(0);
  let patched = 0;
  for (const seed of SEEDS) {
    const mixed = await run([cutmix()], sceneOf(grid(16, 16, (x) => (x < 3 ? '?' : 0))), seed, partner);
    const batch = await batchOf([mixed], { masks: 'dense' });
    const expected = grid(16, 16, (x, y) => (batch.images.data[16 * y + x] === 0 ? 1 : x < 3 ? '?' : 0));
    expect(drawn(batch)).toEqual(expected);
    expect(batch.masks!.data.reduce((sum, bit) => sum + bit)).toBe(expected.join('').replaceAll('?', '').length);
    patched += Number(labelsOf(mixed).includes(1));
  }
  expect(patched).toBeGreaterThan(2);
});

describe('classRatioCrop', () => {
  const rows = grid(30, 14, (x, y) => (x < 4 ? '?' : y > 11 ? '.' : x + y > 27 ? 1 : x === 9 ? 2 : 0));
  const cornerOf = async (options, seed) => {
    const { matrix } = await run([classRatioCrop({ size: 8, ...options })], sceneOf(rows), seed);
    return [0 - matrix[2], 0 - matrix[5]];
  };
  const isGood = ([left, top]) => {
    const marks = rows.slice(top, top + 8).flatMap((row) => [...row.slice(left, left + 8)]);
    const areas = ['0', '1', '2'].map((label) => marks.filter((mark) => mark === label).length);
    return Math.max(...areas) < 0.75 * (areas[0] + areas[1] + areas[2]);
  };

  it('takes the first good position of ten, or else the last', async () => {
    const outcomes = new Set();
    for (let seed = 0; seed < 20; seed++) {
      // Where no share is small enough, the crop is the last one drawn.
      const draws = [];
      for (let trials = 1; trials <= 10; trials++) draws.push(await cornerOf({ trials, maxShare: 0 }, seed));
      expect(await cornerOf({}, seed)).toEqual(draws.find(isGood) ?? draws[9]);
      expect(await cornerOf({ maxShare: 1 }, seed)).toEqual(draws[0]);
      outcomes.add(draws.findIndex(isGood));
    }
    expect(outcomes.size).toBeGreaterThan(3);
  });

  it('pads a smaller image', async () => {
    expect(drawn(await batchOf([await run([classRatioCrop({ size: 2 })], sceneOf(['0001']))]))[1]).toBe('??');
  });
});
