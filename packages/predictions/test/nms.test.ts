import { createRandom } from '@maskline/core';
import { fromBitmap } from '@maskline/masks';
import { nms, type NmsInput, type NmsOptions, pickDetections } from '@maskline/predictions';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bitmapOf, block, heapedBoxes, SEEDED } from './scenes.js';

/** Every pair is compared. */
function slowNms(scores: readonly number[], suppresses: (a: number, b: number) => boolean): number[] {
  const kept: number[] = [];
  for (const index of [...scores.keys()].sort((a, b) => scores[b] - scores[a])) {
    if (!kept.some((other) => suppresses(other, index))) kept.push(index);
  }
  return kept;
}

function boxIou(boxes: readonly number[], first: number, second: number): number {
  const [a, b] = [first, second].map((index) => boxes.slice(4 * index, 4 * index + 4));
  const area = ([x1, y1, x2, y2]: number[]) => Math.max(x2 - x1, 0) * Math.max(y2 - y1, 0);
  const shared = area(a.map((side, at) => (at < 2 ? Math.max : Math.min)(side, b[at])));
  return shared / (area(a) + area(b) - shared);
}

function pixelIou(a: Uint8Array, b: Uint8Array): number {
  return a.filter((value, at) => value & b[at]).length / a.filter((value, at) => value | b[at]).length;
}

describe('nms', () => {
  it('keeps the boxes that comparing every pair keeps, by class or not', () => {
    fc.assert(
      fc.property(
        fc.nat(),
        fc.nat(120),
        fc.constantFrom(0, 0.25, 0.5, 1),
        fc.boolean(),
        (seed, count, iou, byClass) => {
          const found = heapedBoxes(seed, count);
          const { boxes, scores, labels } = found;
          const expected = slowNms(
            scores,
            (a, b) => (!byClass || labels[a] === labels[b]) && boxIou(boxes, a, b) > iou,
          );
          expect(nms(found, { iou, byClass })).toEqual(expected);
          const best = expected.filter((index) => scores[index] >= 0.5).slice(0, 7);
          expect(nms(found, { iou, byClass, minScore: 0.5, limit: 7 })).toEqual(best);
        },
      ),
      SEEDED,
    );
  });

  it('orders scores of any sign and size, and equal ones as they came', () => {
    const score = fc.oneof(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.constantFrom(0, -0, 1, 1 + 2 ** -52, -1),
    );
    fc.assert(
      fc.property(fc.array(score, { maxLength: 40, size: 'max' }), (scores) => {
        const boxes = scores.flatMap((_, at) => [at, 0, at + 1, 1]);
        expect(nms({ boxes, scores })).toEqual(slowNms(scores, () => false));
      }),
      SEEDED,
    );
  });

  it('goes by class where there are labels, which may be int64', () => {
    const twins = { boxes: Float32Array.of(0, 0, 4, 4, 0, 0, 4, 4), scores: Float32Array.of(0.2, 0.7) };
    expect(nms(twins)).toEqual([1]);
    expect(nms({ ...twins, labels: BigInt64Array.of(1n, 2n) })).toEqual([1, 0]);
  });

  it('takes boxes that are inside out, far apart, or all one point', () => {
    expect(nms({ boxes: [4, 4, 0, 0, 0, 0, 4, 4, 1e30, 0, 2e30, 4, 0, 0, 4, 3], scores: [4, 3, 2, 1] })).toEqual([
      0, 1, 2,
    ]);
    expect(nms({ boxes: [1, 1, 1, 1, 1, 1, 1, 1], scores: [1, 2] })).toEqual([1, 0]);
  });

  it('compares masks, as runs, bitmaps or probabilities', () => {
    const size = { width: 12, height: 9 };
    fc.assert(
      fc.property(fc.nat(), fc.nat(12), (seed, count) => {
        const random = createRandom(seed);
        const bitmaps = Array.from({ length: count }, () => {
          const inside = block(random.integer(0, 6), random.integer(0, 4), random.integer(5, 12), random.integer(4, 9));
          return bitmapOf((x, y) => inside(x, y) && random.chance(0.8), size);
        });
        const scores = bitmaps.map(() => random.between(0, 1));
        const expected = slowNms(scores, (a, b) => pixelIou(bitmaps[a], bitmaps[b]) > 0.3);
        const [data, dims] = [Uint8Array.from(bitmaps.flatMap((each) => [...each])), [count, 9, 12]];
        const probabilities = Float32Array.from(data, (value) => 0.4 + 0.2 * value);
        const runs = bitmaps.map((each) => fromBitmap(each, size));
        for (const masks of [{ runs }, { data, dims }, { data: probabilities, dims }]) {
          expect(nms({ scores, masks }, { iou: 0.3 })).toEqual(expected);
        }
      }),
      { ...SEEDED, numRuns: 40 },
    );
  });

  it('finds the IoU of rotated boxes that counting points finds', () => {
    const random = createRandom(3);
    const inside = ([cx, cy, width, height, angle]: number[]) =>
      bitmapOf(
        (column, row) => {
          const [x, y] = [(column + 0.5) / 4 - cx, (row + 0.5) / 4 - cy];
          const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
          return Math.abs(x * cos + y * sin) < width / 2 && Math.abs(y * cos - x * sin) < height / 2;
        },
        { width: 120, height: 120 },
      );
    const draw = () =>
      [
        [12, 18],
        [12, 18],
        [8, 20],
        [6, 12],
        [-7, 7],
      ].map(([min, max]) => random.between(min, max));
    for (let pair = 0; pair < 25; pair++) {
      const [a, b] = [draw(), draw()];
      const counted = pixelIou(inside(a), inside(b));
      const found = { rotatedBoxes: [...a, ...b], scores: [2, 1] };
      expect(nms(found, { iou: counted - 0.01 })).toEqual([0]);
      expect(nms(found, { iou: counted + 0.01 })).toEqual([0, 1]);
    }
  });

  it('compares what `on` names', () => {
    const crossed = {
      boxes: [0, 0, 9, 9, 0, 0, 9, 9],
      rotatedBoxes: [4, 4, 12, 1, 0.8, 4, 4, 12, 1, -0.8],
      scores: [2, 1],
    };
    expect(nms(crossed)).toEqual([0, 1]);
    expect(nms(crossed, { on: 'boxes' })).toEqual([0]);
  });

  const ONE = { boxes: [0, 0, 1, 1], scores: [1] };
  it.each<[NmsInput, NmsOptions, string]>([
    [{ ...ONE, scores: [NaN] }, {}, 'nms: scores[0] must be a finite number, but is NaN'],
    [{ ...ONE, boxes: [0, 0, 1, NaN] }, {}, 'boxes[3] must be a finite number'],
    [{ ...ONE, boxes: [[0, 0, 1, 1]] as never }, {}, 'the length of boxes must be 4, but is 1'],
    [ONE, { byClass: true }, 'labels must be a flat list of numbers'],
    [ONE, { on: 'masks' }, 'masks must be { runs } or { data, dims }'],
    [{ scores: [1], masks: { data: [1], dims: [1, 1, 1], over: 'box' } }, {}, 'so that masks share a grid'],
    [ONE, { iou: 50 }, 'iou must be a number from 0 to 1'],
    [ONE, { threshold: 0.5 } as NmsOptions, 'unknown option threshold'],
    [[0, 0, 1, 1] as never, {}, 'an object such as { boxes, scores, labels }'],
  ])('refuses %j with %j', (found, options, message) => {
    expect(() => nms(found, options)).toThrow(message);
  });
});

describe('pickDetections', () => {
  const found = {
    scores: Float32Array.of(1, 2, 3),
    labels: BigInt64Array.of(7n, 8n, 9n),
    coefficients: [1, 1, 2, 2, 3, 3],
    masks: { data: Buffer.of(1, 0, 0, 1, 1, 1), dims: [3, 1, 2], stride: 4 },
    name: 'kept',
  };

  it('takes the rows of every list, in its own type', () => {
    expect(pickDetections(found, [2, 0])).toEqual({
      scores: Float32Array.of(3, 1),
      labels: BigInt64Array.of(9n, 7n),
      coefficients: [3, 3, 1, 1],
      masks: { data: Uint8Array.of(1, 1, 1, 0), dims: [2, 1, 2], stride: 4 },
      name: 'kept',
    });
    const runs = [0, 1].map((value) => fromBitmap([value], { width: 1, height: 1 }));
    expect(pickDetections({ scores: [1, 2], masks: { runs } }, [1]).masks.runs).toEqual([runs[1]]);
    expect(pickDetections({ scores: [], boxes: [] }, [])).toEqual({ scores: [], boxes: [] });
  });

  it('refuses an index or a list that does not fit', () => {
    expect(() => pickDetections(found, [3])).toThrow('an index must be an integer from 0 to 2');
    expect(() => pickDetections({ ...found, boxes: [1, 2] }, [0])).toThrow('the length of boxes must be a multiple');
  });
});
