import { applyTransform, type Box, type Sample, seeded, transform, type Transform } from '@maskline/core';
import { boxSafeCrop } from '@maskline/crop-jitter';
import { pipe } from 'rxjs';
import { expect, test } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { unreadSample } from '../../../test/support/small-samples.js';

const [WIDTH, HEIGHT] = [256, 128];
const [FIXED, DRAWN] = [50, 2000];
const BOXES: Box[] = [
  [40, 30, 120, 70],
  [100, 50, 200, 110],
  [60.5, 0, 210.25, 20.75],
];
const CASES = [0, 1, 2, 3].flatMap((count) =>
  [0, 0.25, 1].map((erosion) => ({ boxes: BOXES.slice(0, count), erosion })),
);

const run = (step: Transform, sample: Sample, seed: number) => applyTransform(pipe(seeded(seed), step), sample);

async function ours({ boxes, erosion }: (typeof CASES)[number]) {
  const instances = boxes.map((box) => ({ label: 0, box }));
  const sample = unreadSample(WIDTH, HEIGHT, instances);
  const crops: number[][] = [];
  const draws: number[][] = [];
  // A transform of the same name gets the same draws.
  const spy = transform('boxSafeCrop', (same, random) => {
    draws.push([0, 1, 2, 3].map(() => random.between(0, 1)));
    return same;
  });
  for (let seed = 0; seed < DRAWN; seed++) {
    const [{ matrix, width, height }] = await run(boxSafeCrop({ erosion }), sample, seed);
    crops.push([0 - matrix[2], 0 - matrix[5], width - matrix[2], height - matrix[5]]);
    if (seed < FIXED) await run(spy, sample, seed);
  }
  return { boxes, erosion, crops, draws };
}

/** Kolmogorov and Smirnov's distance. */
function distance(a: number[], b: number[]): number {
  const below = (values: number[], bound: number) => values.filter((value) => value <= bound).length / values.length;
  return Math.max(...Array.from({ length: WIDTH }, (_, bound) => Math.abs(below(a, bound) - below(b, bound))));
}

test("cuts where Albumentations' crops do, with the same draws and with their own", async () => {
  const cases = await Promise.all(CASES.map(ours));
  const theirs = runPeer('box_safe_crops.py', { shape: [HEIGHT, WIDTH], count: DRAWN, cases });
  for (const [index, { boxes, erosion, crops }] of cases.entries()) {
    const what = `${boxes.length} boxes, erosion ${erosion}`;
    const { fixed, drawn }: Record<string, number[][]> = theirs[index];
    // Where theirs cuts into the pixel in which the boxes end, or leaves no pixel at all, ours does not.
    const around = boxes.length > 0 && erosion < 1;
    const leastEnd = (side: number) => {
      const [start, end] = [Math.min(...boxes.map((box) => box[side - 2])), Math.max(...boxes.map((box) => box[side]))];
      return Math.ceil(end - (boxes.length > 1 ? ((end - start) * erosion) / 2 : 0));
    };
    const mended = fixed.map((crop) =>
      crop.map((at, side) => (around && side > 1 ? Math.max(at, leastEnd(side)) : at)),
    );
    const hasPixels = (_: unknown, i: number) => fixed[i][3] > fixed[i][1];
    expect(crops.slice(0, FIXED).filter(hasPixels), what).toEqual(mended.filter(hasPixels));

    const measures = [0, 1, 2, 3].map((side) => (crop: number[]) => crop[side]);
    for (const measure of [...measures, (crop: number[]) => crop[2] - crop[0]]) {
      // Two sets of 2,000 from one distribution are further apart once in 10,000 times.
      expect(distance(crops.map(measure), drawn.map(measure)), what).toBeLessThan(0.07);
    }
  }
});
