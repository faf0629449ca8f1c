import { applyTransform, chain, inRandomOrder, oneOf, seeded, transform, translation } from '@maskline/core';
import { type Instance, type Sample, type Transform, withProbability } from '@maskline/core';
import * as geometry from '@maskline/crop-jitter';
import { copyPaste, mixup, mosaic } from '@maskline/mix';
import { letterbox, pad, resize, resizeShortestEdge } from '@maskline/resize-chunked';
import fc from 'fast-check';
import { pipe } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { judge, type Verdict } from './support/label-faults.js';
import { PADDING as fill, paintScene } from './support/painted-scenes.js';

const jitter = pipe(geometry.flip(), geometry.scaleJitter({ size: 56, range: [0.6, 1.6] }));

const MOVES: Record<string, Transform> = {
  flip: geometry.flip({ probability: 0.8 }),
  flipVertical: geometry.flipVertical({ probability: 0.8 }),
  quarterTurn: geometry.quarterTurn(),
  turn: geometry.affine({ rotate: [-180, 180], size: 'expand', fill }),
  affine: geometry.affine({
    rotate: [-30, 30],
    shearX: [-15, 15],
    shearY: [-15, 15],
    translateX: [-0.2, 0.2],
    translateY: [-0.2, 0.2],
    scale: [0.7, 1.4],
    size: { width: 64, height: 51 },
    fill,
  }),
  crop: geometry.crop({ size: { width: 47, height: 38 }, left: 5, top: -3, fill }),
  cropAt: geometry.crop({ size: 44, position: { x: 0.3, y: 1 }, ifSmaller: 'trim' }),
  centerCrop: geometry.centerCrop({ size: { width: 41, height: 56 }, fill }),
  randomCrop: geometry.randomCrop({ size: 48, fill }),
  visibleCrop: geometry.randomCrop({ relativeRange: [0.6, 1], minVisibility: 0.5 }),
  iouCrop: geometry.iouCrop({ relativeRange: [0.5, 1] }),
  randomResizedCrop: geometry.randomResizedCrop({ size: { width: 53, height: 47 }, areaRange: [0.4, 1] }),
  zoomOut: geometry.zoomOut({ range: [1, 1.5], probability: 1, fill }),
  scaleJitter: geometry.scaleJitter({ size: 60, range: [0.6, 1.6] }),
  boxesFromMasks: geometry.boxesFromMasks(),
  filterBoxes: geometry.filterBoxes({ minSide: 4, maxAspect: 5 }),
  resize: resize({ size: { width: 77, height: 45 } }),
  resizeAliased: resize({ size: { width: 43, height: 58 }, antialias: false }),
  resizeShortestEdge: resizeShortestEdge({ size: [40, 55, 71], maxSize: 80 }),
  letterbox: letterbox({ size: { width: 70, height: 50 }, fill }),
  pad: pad({ border: { left: 3, top: 1 }, stride: 16, center: true, fill }),
};

const SPLITS: Record<string, Transform> = {
  multiCrop: geometry.multiCrop({ count: 2, size: 40, fill }),
  fiveCrop: geometry.fiveCrop({ size: 40, fill }),
  tenCrop: geometry.tenCrop({ size: 40, fill }),
  tiles: geometry.tiles({ size: 44, overlap: 8, fill }),
};

const MIXES: Record<string, Transform> = {
  mosaic: mosaic({ size: 45, fill }),
  mosaicOfJittered: mosaic({ size: 45, fill, partner: jitter }),
  mixup: mixup({ partner: jitter }),
  mixupOfMosaic: mixup({ partner: mosaic({ size: 40, fill }) }),
  copyPaste: copyPaste(),
  copyPasteJittered: copyPaste({ share: 0.8, partner: pipe(jitter, MOVES.affine) }),
};

const ALL = { ...MOVES, ...SPLITS, ...MIXES };

const COMBINATORS: Record<string, (steps: Transform[]) => Transform> = {
  inOrder: (steps) => (samples) => steps.reduce((stream, step) => step(stream), samples),
  oneOf,
  inRandomOrder,
  withProbability: (steps) => withProbability(0.7, COMBINATORS.inOrder(steps)),
};

const newVerdict = (): Verdict => ({
  faults: new Set(),
  checked: { masks: 0, keypoints: 0, mirroredKeypoints: 0, mappings: 0 },
});

/** Every partner is a new scene, so that no object shows twice. At most two views are judged. */
async function run(transforms: Transform, seed: number, verdict = newVerdict()): Promise<string[]> {
  const scenes = [paintScene(seed, 0)];
  const get = () => scenes[scenes.push(paintScene(seed, scenes.length)) - 1].sample;
  const views = await applyTransform(
    pipe(seeded(seed, { partners: { length: 1, get } }), transforms),
    scenes[0].sample,
  );
  fc.pre(scenes.length <= 25);
  for (const view of new Set([views[seed % views.length], views[views.length - 1]]))
    await judge(view, scenes, verdict, views);
  return [...verdict.faults];
}

describe('labels follow pixels', () => {
  it.each(Object.keys(ALL))('through %s', async (name) => {
    for (const seed of [1, 2]) expect(await run(ALL[name], seed)).toEqual([]);
  });

  it('through random chains', async () => {
    const from = (table: object, weight = 1) => ({ arbitrary: fc.constantFrom(...Object.keys(table)), weight });
    const step = fc.oneof(from(MOVES, 10), from(MIXES, 3), from(SPLITS));
    const group = fc.tuple(from(COMBINATORS).arbitrary, fc.array(step, { minLength: 1, maxLength: 2 }));
    const { checked } = newVerdict();
    const property = fc.asyncProperty(fc.array(group, { minLength: 2, maxLength: 4 }), fc.nat(), async (plan, seed) => {
      const groups = plan.map(([combinator, names]) => COMBINATORS[combinator](names.map((name) => ALL[name])));
      expect(await run(COMBINATORS.inOrder(groups), seed, { faults: new Set(), checked })).toEqual([]);
    });
    await fc.assert(property, { seed: 4, numRuns: 150 });
    for (const count of Object.values(checked)) expect(count).toBeGreaterThan(100);
  });
});

describe('the check fails', () => {
  const half = translation(0.5, 0);
  const each = (edit: (instance: Instance) => Partial<Instance>) => (sample: Sample) => ({
    ...sample,
    instances: sample.instances.map((instance) => ({ ...instance, ...edit(instance) })),
  });
  const sabotages: [string, string, (sample: Sample) => Sample][] = [
    ['mapping', 'a matrix half a pixel off', (sample) => ({ ...sample, matrix: chain(sample.matrix, half) })],
    [
      'mapping',
      'an image half a pixel off',
      (sample) => ({
        ...sample,
        layers: sample.layers.map((layer) =>
          layer.kind === 'picture' ? { ...layer, matrix: chain(layer.matrix, half) } : layer,
        ),
      }),
    ],
    [
      'mask',
      'masks one pixel off',
      each(({ mask }) => ({ mask: mask && { ...mask, matrix: chain(mask.matrix, half, half) } })),
    ],
    ['mask', 'masks that a paste did not cut', each(({ mask }) => ({ mask: mask && { ...mask, occluders: [] } }))],
    ['box', 'boxes one pixel off', each(({ box: [x1, y1, x2, y2] }) => ({ box: [x1 + 1, y1, x2 + 1, y2] }))],
    [
      'keypoint',
      'keypoints half a pixel off',
      each(({ keypoints = [] }) => ({ keypoints: keypoints.map((value, i) => (i % 3 === 0 ? value + 0.5 : value)) })),
    ],
    [
      'keypoint',
      'left and right in the wrong place',
      each(({ keypoints: all = [] }) => ({ keypoints: [...all.slice(0, 3), ...all.slice(6), ...all.slice(3, 6)] })),
    ],
    ['label', 'a lost instance', (sample) => ({ ...sample, instances: sample.instances.slice(1) })],
  ];

  it.each(sabotages)('with a %s fault for %s', async (kind, _, sabotage) => {
    const honest = pipe(geometry.flip({ probability: 1 }), resize({ size: 70 }), copyPaste({ share: 0.3 }));
    const faults = [];
    for (const seed of [1, 2, 3]) {
      expect(await run(honest, seed)).toEqual([]);
      faults.push(...(await run(pipe(honest, transform('sabotage', sabotage)), seed)));
    }
    expect(faults).toContainEqual(expect.stringMatching(`^${kind}:`));
  });
});
