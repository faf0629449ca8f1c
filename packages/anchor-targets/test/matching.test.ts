import { readFileSync } from 'node:fs';
import { BACKGROUND, decodeBoxes, encodeBoxes, IGNORED, matchAnchors } from '@maskline/anchor-targets';
import { retinaNetAnchors, ssdAnchors, type TargetBox } from '@maskline/anchor-targets';
import { type Box, createRandom, type Random, type Size } from '@maskline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expectPeersTargets, MODELS, type PeerAnswer, type PeerCase } from './peer-cases.js';

const float32 = Math.fround;

function drawBox(random: Random, { width, height }: Size): Box {
  const [w, h] = [width, height].map((side) => 2 * (side / 2) ** random.between(0, 1));
  const [x, y] = [random.between(0, width - w), random.between(0, height - h)];
  const [x1, y1, x2, y2] = [x, y, x + w, y + h].map(random.chance(0.5) ? Math.round : float32);
  return [x1, y1, x2, y2];
}

const area = (box: ArrayLike<number>) => float32(float32(box[2] - box[0]) * float32(box[3] - box[1]));

function sharedArea(a: ArrayLike<number>, b: Box) {
  const side = (i: number) => Math.max(float32(Math.min(a[i + 2], b[i + 2]) - Math.max(a[i], b[i])), 0);
  return float32(side(0) * side(1));
}

/** The rules stated plainly, on the whole IoU matrix. */
function plainMatches(model: string, boxes: Float32Array, instances: TargetBox[]) {
  const anchors = Array.from({ length: boxes.length / 4 }, (_, i) => boxes.subarray(4 * i, 4 * i + 4));
  const ious = instances.map(({ box }) =>
    anchors.map((a) => float32(sharedArea(a, box) / float32(float32(area(a) + area(box)) - sharedArea(a, box)))),
  );
  const objects = [...instances.keys()].filter((i) => !instances[i].crowd);
  const negative = float32(model.startsWith('ssd') ? 0.5 : 0.4);
  const nearest = anchors.map((_, a) =>
    objects.reduce((best, i) => (ious[i][a] > ious[best][a] ? i : best), objects[0]),
  );
  const matches = nearest.map((i, a) => (!(ious[i]?.[a] >= negative) ? BACKGROUND : ious[i][a] < 0.5 ? IGNORED : i));
  for (const i of model === 'keras-cv' ? [] : objects) {
    const highest = ious[i].reduce((most, iou) => Math.max(most, iou));
    if (highest === 0) continue;
    if (model.startsWith('ssd')) matches[ious[i].indexOf(highest)] = i;
    else ious[i].forEach((iou, a) => iou === highest && (matches[a] = nearest[a]));
  }
  const inCrowd = (a: number) =>
    instances.some(
      ({ box, crowd }, i) => crowd && (ious[i][a] >= negative || sharedArea(anchors[a], box) >= area(anchors[a]) / 2),
    );
  return matches.map((match, a) => (match === BACKGROUND && inCrowd(a) ? IGNORED : match));
}

describe.each(['torchvision', 'keras-cv'])('against %s', (peer) => {
  const fixture = new URL(`fixtures/${peer}.json`, import.meta.url);
  const cases: (PeerCase & PeerAnswer)[] = JSON.parse(readFileSync(fixture, 'utf8'));
  it.each(cases)('$model at $width x $height', (one) => expectPeersTargets(one, one));
});

describe.each(Object.entries(MODELS))('%s', (model, make) => {
  const side = fc.integer({ min: 8, max: 140 });

  it('matches as the whole matrix does, crowds included, and decodes back', () => {
    const property = fc.property(side, side, fc.nat(12), fc.nat(), (width, height, count, seed) => {
      const random = createRandom(seed);
      const anchors = make({ width, height });
      const draw = () => ({ box: drawBox(random, { width, height }), crowd: random.chance(0.2) });
      const instances = Array.from({ length: count }, draw);
      const matches = matchAnchors(anchors, instances);
      const expected = plainMatches(model, anchors.boxes, instances);
      expect(matches.findIndex((match, anchor) => match !== expected[anchor])).toBe(-1);

      const decoded = decodeBoxes(anchors, encodeBoxes(anchors, instances, matches));
      const wanted = (at: number) => instances[matches[at >> 2]]?.box[at % 4] ?? anchors.boxes[at];
      expect(decoded.findIndex((edge, at) => !(Math.abs(edge - wanted(at)) < 1e-3))).toBe(-1);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

it('makes the published numbers of anchors, by level', () => {
  expect(retinaNetAnchors(640, { convention: 'keras-cv' }).count).toBe(76_725);
  expect(retinaNetAnchors(640, { convention: 'torchvision' }).levels[1]).toEqual({
    rows: 40,
    columns: 40,
    shapes: 9,
    offset: 57_600,
  });
  expect(ssdAnchors(300).count).toBe(8732);
});

it.each(['retinanet', 'keras-cv'] as const)(
  '%s works out the IoU of under 1 in 200 pairs of 76,725 anchors by 100 boxes',
  (model) => {
    const canvas = { width: 640, height: 640 };
    const [anchors, random] = [MODELS[model](canvas), createRandom(2)];
    let reads = 0;
    const get = (boxes: Float32Array, key: string) => (reads++, boxes[Number(key)]);
    const instances = Array.from({ length: 100 }, () => ({ box: drawBox(random, canvas) }));
    const matches = matchAnchors({ ...anchors, boxes: new Proxy(anchors.boxes, { get }) }, instances);
    expect(matches).toEqual(matchAnchors(anchors, instances));
    expect(reads).toBeGreaterThan(0);
    expect(reads / 4).toBeLessThan((76_725 * 100) / 200);
  },
);

it('forces no match on a box that no anchor touches', () => {
  const anchors = retinaNetAnchors(64, { convention: 'torchvision', strides: [32], sizes: [4] });
  const box: Box = [12, 12, 18, 18];
  expect(new Set(matchAnchors(anchors, [{ box }]))).toEqual(new Set([BACKGROUND]));
});

it('follows the thresholds and weights that it is given', () => {
  const one = { convention: 'keras-cv', strides: [10], sizes: [10], scales: [1], ratios: [1] } as const;
  const box: Box = [0, 0, 10, 6];
  const match = (options: object, crowd = false) =>
    matchAnchors(retinaNetAnchors(10, { ...one, ...options }), [{ box, crowd }]);
  expect(match({ positiveIou: 0.6 })[0]).toBe(0);
  expect(match({ positiveIou: 0.7 })[0]).toBe(IGNORED);
  expect(match({ positiveIou: 0.7, negativeIou: 0.65 })[0]).toBe(BACKGROUND);
  expect(match({ positiveIou: 0.7, negativeIou: 0.65 }, true)[0]).toBe(IGNORED);
  expect(match({ positiveIou: 0.7, negativeIou: 0.65, crowdOverlap: 0.7 }, true)[0]).toBe(BACKGROUND);
  const deltas = encodeBoxes(retinaNetAnchors(10, { ...one, weights: [2, 3, 4, 5] }), [{ box }], Int32Array.of(0));
  expect(deltas).toEqual(Float32Array.of(-0.4, 0, 4 * Math.log(0.6), 0));
});

it.each<[() => unknown, string]>([
  [() => retinaNetAnchors(64, undefined as never), 'convention must be one of torchvision, keras-cv'],
  [() => retinaNetAnchors(64, { convention: 'keras-cv', sizes: [32] }), 'sizes must be a list of 5 numbers'],
  [() => retinaNetAnchors(64, { convention: 'keras-cv', negativeIou: 0.6 }), 'negativeIou must be'],
  [() => retinaNetAnchors(64, { convention: 'keras-cv', stride: 8 } as never), 'unknown option stride'],
  [() => retinaNetAnchors(16_000, { convention: 'keras-cv' }), 'past the limit of 16777216'],
  [() => ssdAnchors(0), 'canvas must be'],
  [() => ssdAnchors(64, { ratios: [2, 3] as never }), 'one list of ratios for each level'],
  [() => ssdAnchors(64, { ratios: [[2]] }), 'scales must be a list of 2 numbers'],
  [() => ssdAnchors(64, { grids: [3] }), 'grids must be a list of 6 sizes'],
  [() => matchAnchors(ssdAnchors(64), [{ id: 7, box: [5, 5, 5, 9] }]), 'but is 5, 5, 5, 9 (annotation 7)'],
  [() => matchAnchors(ssdAnchors(64), [{ box: [0, 0, Infinity, 9] }]), 'must be finite'],
  [() => encodeBoxes(ssdAnchors(300), [], new Int32Array(3)), '8732 anchors, but 3 matches'],
  [() => encodeBoxes(ssdAnchors(300), [], new Int32Array(8732)), 'names instance 0, but there are 0'],
  [() => decodeBoxes(ssdAnchors(300), [1, 2, 3, 4]), 'take 34928 deltas an image, but there are 4'],
])('refuses bad input (%#)', (call, message) => {
  expect(call).toThrow(message);
});
