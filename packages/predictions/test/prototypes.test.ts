import { createRandom, type Size } from '@maskline/core';
import { runsArea, toBitmap } from '@maskline/masks';
import { masksFromPrototypes, type PrototypeOptions } from '@maskline/predictions';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bitmapOf, block, noise, SEEDED } from './scenes.js';

/** The value under the centre of a pixel of `size`, as a sum over all of the map's pixels. */
function enlarged(map: readonly number[], small: Size, size: Size, x: number, y: number): number {
  const place = (at: number, from: number, to: number) =>
    Math.min(Math.max(((at + 0.5) * from) / to - 0.5, 0), from - 1);
  const [u, v] = [place(x, small.width, size.width), place(y, small.height, size.height)];
  const tent = (distance: number) => Math.max(1 - Math.abs(distance), 0);
  return map.reduce(
    (sum, value, at) => sum + value * tent((at % small.width) - u) * tent(Math.floor(at / small.width) - v),
    0,
  );
}

const sizesUpTo = (max: number) =>
  fc.record({ width: fc.integer({ min: 1, max }), height: fc.integer({ min: 1, max }) });

it('equals the whole map, enlarged, thresholded and cropped, in either layout', () => {
  fc.assert(
    fc.property(
      fc.nat(),
      sizesUpTo(7),
      sizesUpTo(24),
      fc.constantFrom(0.5, 0.4),
      (seed, small, size, maskThreshold) => {
        const random = createRandom(seed);
        const area = small.width * small.height;
        const planes = [0, 1, 2].map(() => noise(random, area));
        const coefficients = noise(random, 6);
        const boxes = [0, 1].map(() => noise(random, 4).map((value, at) => (at < 2 ? 4 : 16) + 9 * value));
        const expected = boxes.map(([left, top, right, bottom], index) => {
          const weighed = (at: number) =>
            planes.reduce((sum, plane, k) => sum + plane[at] * coefficients[3 * index + k], 0);
          const logits = planes[0].map((_, at) => weighed(at));
          const isLikely = (x: number, y: number) =>
            1 / (1 + Math.exp(-enlarged(logits, small, size, x, y))) > maskThreshold;
          return bitmapOf((x, y) => block(left, top, right, bottom)(x + 0.5, y + 0.5) && isLikely(x, y), size);
        });

        const masksOf = (data: number[], dims: number[], options: Partial<PrototypeOptions>) =>
          masksFromPrototypes(
            { data, dims },
            { boxes: boxes.flat(), coefficients },
            { size, maskThreshold, ...options },
          );
        const second = masksOf([...noise(random, 3 * area), ...planes.flat()], [2, 3, small.height, small.width], {
          image: 1,
        });
        expect(second.runs.map(toBitmap)).toEqual(expected);
        const interleaved = planes[0].flatMap((_, at) => planes.map((plane) => plane[at]));
        expect(masksOf(interleaved, [small.height, small.width, 3], { layout: 'hwc' })).toEqual(second);
      },
    ),
    SEEDED,
  );
});

const PROTOTYPES = { data: [1, 1, 1, 1], dims: [1, 1, 2, 2] };
const ONE = { boxes: [0, 0, 8, 8], coefficients: [1] };

it('takes no detections, and gives a box with no area an empty mask', () => {
  expect(masksFromPrototypes(PROTOTYPES, { boxes: [], coefficients: [] }, { size: 8 })).toEqual({ runs: [] });
  const found = { boxes: [6, 6, 2, 2, 9, 0, 12, 8, 0, 0, 8, 8], coefficients: [1, 1, 1] };
  expect(masksFromPrototypes(PROTOTYPES, found, { size: 8 }).runs.map(runsArea)).toEqual([0, 0, 64]);
});

it.each([
  [{ dims: [2, 1, 1, 2] }, {}, 'image must be an integer from 0 to 1'],
  [{ dims: [2, 2] }, {}, 'must be [K,H,W] or [B,K,H,W], but is [2,2]'],
  [{ data: [1] }, {}, 'the length of the prototypes must be 4, but is 1'],
  [{ data: [1, NaN, 1, 1] }, {}, 'a value of the prototypes must be a finite number'],
  [{}, { coefficients: [1, 2] }, 'masksFromPrototypes: the length of coefficients must be 1, but is 2'],
  [{}, { boxes: [0, 0, 8] }, 'the length of boxes must be 4, but is 3'],
])('refuses %j with %j', (prototypes, found, message) => {
  expect(() => masksFromPrototypes({ ...PROTOTYPES, ...prototypes }, { ...ONE, ...found }, { size: 8 })).toThrow(
    message,
  );
});
