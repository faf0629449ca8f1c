import { fillBox, fromBitmap, rectangleCorners, smallestRectangle } from '@maskline/masks';
import fc from 'fast-check';
import { expect, it } from 'vitest';

const check = <T>(values: fc.Arbitrary<T>, test: (value: T) => void) =>
  fc.assert(fc.property(values, test), { seed: 1, numRuns: 100 });
const close = (values: number[]) => values.map((value) => expect.closeTo(value, 7));

/** The sides of the rectangle around points, at an angle. */
function spans(points: number[][], angle: number) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [points.map(([x, y]) => x * cos + y * sin), points.map(([x, y]) => y * cos - x * sin)].map((along) => [
    Math.min(...along),
    Math.max(...along),
  ]);
}

/** Tries the direction between every two points. */
function leastArea(points: number[][]) {
  const angles = new Set(points.flatMap(([x1, y1]) => points.map(([x2, y2]) => Math.atan2(y2 - y1, x2 - x1))));
  return Math.min(...[...angles].map((angle) => spans(points, angle).reduce((area, [a, b]) => area * (b - a), 1)));
}

function expectLeast(points: number[][], [x, y, width, height, angle]: readonly number[]) {
  const [[u], [v]] = spans([[x, y]], angle);
  expect(spans(points, angle).flat()).toEqual(close([u - width / 2, u + width / 2, v - height / 2, v + height / 2]));
  expect(width * height).toBeCloseTo(leastArea(points), 6);
  expect(width >= height && angle >= -Math.PI / 2 && angle < Math.PI / 2).toBe(true);
}

it('fits the least rectangle around points, also where they repeat or line up, and are turned', () => {
  const point = fc.tuple(fc.integer({ min: -4, max: 4 }), fc.integer({ min: -4, max: 4 }));
  const turn = fc.integer({ min: 0, max: 47 }).map((step) => (step * Math.PI) / 24);
  check(fc.tuple(fc.array(point, { minLength: 1, maxLength: 12 }), turn), ([points, angle]) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const moved = points.map(([x, y]) => [cos * x - sin * y + 900, sin * x + cos * y + 0.1]);
    expectLeast(moved, smallestRectangle([points.flat()], [cos, -sin, 900, sin, cos, 0.1])!);
  });
});

it('fits whole pixels', () => {
  const size = { width: 4, height: 3 };
  check(fc.uint8Array({ minLength: 12, maxLength: 12, max: 1 }), (bitmap) => {
    const pixels = [...bitmap.keys()].filter((at) => bitmap[at]);
    const points = pixels.flatMap((at) => [0, 1, 2, 3].map((i) => [(at % 4) + (i & 1), (at >> 2) + (i >> 1)]));
    const fitted = smallestRectangle(fromBitmap(bitmap, size));
    if (pixels.length === 0) expect(fitted).toBeUndefined();
    else expectLeast(points, fitted!);
  });
  expect(smallestRectangle(fillBox([1, 0, 3, 3], size))).toEqual([2, 1.5, 3, 2, -Math.PI / 2]);
});

it('gives a rectangle back from its corners', () => {
  check(fc.integer({ min: -90, max: 89 }), (degrees) => {
    const box = [5000.5, -3, 10, 4, (degrees * Math.PI) / 180];
    expect(smallestRectangle([rectangleCorners(box)])).toEqual(close(box));
  });
  expect(rectangleCorners([5, 2, 10, 4, 0])).toEqual([0, 0, 10, 0, 10, 4, 0, 4]);
});

it('settles ties', () => {
  expect(smallestRectangle([rectangleCorners([0, 0, 10, 4, Math.PI / 2])])![4]).toBe(-Math.PI / 2);
  expect(smallestRectangle([rectangleCorners([0, 0, 4, 4, 1.5])])![4]).toBeCloseTo(1.5 - Math.PI / 2, 9);
  expect(smallestRectangle([[0, 0, 4, 0, 0, 3]])!.slice(2, 4)).toEqual(close([5, 2.4]));
});

it('takes a large hull, and refuses what is no point', () => {
  const ellipse = Array.from({ length: 40_000 }, (_, i) => {
    const along = ((i >> 1) * Math.PI) / 10_000;
    return i % 2 ? 20 * Math.sin(along) : 50 * Math.cos(along);
  });
  expect(smallestRectangle([ellipse])!.slice(2, 4).map(Math.round)).toEqual([100, 40]);
  for (const part of [
    [0, 0, NaN, 1],
    [0, 0, 1],
  ])
    expect(() => smallestRectangle([part])).toThrow(/finite/);
});
