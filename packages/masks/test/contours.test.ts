import { fillEvenOdd, fillPolygons, type Matrix, simplifyPolygon, toBitmap, traceContours } from '@maskline/masks';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { drawn, type Picture, pictures, SEEDED, sizes, slowBitmap, slowRuns, thrownBy } from './reference.js';

const QUICK = { ...SEEDED, numRuns: 100 };
const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
const CORNERS = [
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
];

/** The connected parts of a picture and of one pixel around it, by flooding, column by column. */
function flood({ width, height, at }: Picture, steps: number[][]): Picture[] {
  const owners = new Map<number, number>();
  const key = (x: number, y: number) => (x + 1) * (height + 2) + y + 1;
  const parts: Picture[] = [];
  for (let x = -1; x <= width; x++) {
    for (let y = -1; y <= height; y++) {
      const [part, before, waiting] = [parts.length, owners.size, [[x, y]]];
      for (const [u, v] of waiting) {
        if (u < -1 || v < -1 || u > width || v > height || owners.has(key(u, v)) || !at(u, v)) continue;
        owners.set(key(u, v), part);
        waiting.push(...steps.map(([dx, dy]) => [u + dx, v + dy]));
      }
      if (owners.size > before) parts.push({ width, height, at: (u, v) => owners.get(key(u, v)) === part });
    }
  }
  return parts;
}

const pointsOf = (loop: number[]) => loop.flatMap((x, at) => (at % 2 === 0 ? [[x, loop[at + 1]]] : []));
const edgesOf = (loop: number[]) => pointsOf(loop).map((point, at, all) => [point, all[(at + 1) % all.length]]);
const areaOf = (loop: number[]) => edgesOf(loop).reduce((sum, [a, b]) => sum + a[0] * b[1] - a[1] * b[0], 0) / 2;

function distanceTo(loop: number[], [x, y]: number[]): number {
  const distances = edgesOf(loop).map(([[ax, ay], [bx, by]]) => {
    const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2) || 0;
    const share = Math.min(Math.max(along, 0), 1);
    return Math.hypot(ax + share * (bx - ax) - x, ay + share * (by - ay) - y);
  });
  return Math.min(...distances);
}

const coordinates = fc.integer({ min: -50, max: 450 }).map((tenths) => tenths / 10);
const polygons = fc.array(fc.tuple(coordinates, coordinates), { maxLength: 30, size: 'max' }).map((all) => all.flat());

describe('traceContours', () => {
  it('gives each region that flooding finds, with its own holes', () => {
    fc.assert(
      fc.property(pictures, (picture) => {
        const contours = traceContours(slowRuns(picture));
        const regions = flood(picture, SIDES);
        expect(contours.map((contour) => fillEvenOdd([contour], picture).counts.join())).toEqual(
          regions.map((region) => slowRuns(region).counts.join()),
        );
        const gaps = flood({ ...picture, at: (x, y) => !picture.at(x, y) }, [...SIDES, ...CORNERS]);
        const holes = contours.flatMap((contour) => contour.holes);
        expect(holes).toHaveLength(gaps.length - 1);
        expect(contours.every(({ outer }) => areaOf(outer) > 0) && holes.every((hole) => areaOf(hole) < 0)).toBe(true);
      }),
      { ...SEEDED, numRuns: 60 },
    );
  });

  it('takes an island in a hole for a region', () => {
    const target = drawn('#####', '#...#', '#.#.#', '#...#', '#####');
    const contours = traceContours(target);
    expect(contours.map(({ outer, holes }) => [outer, ...holes].map(areaOf))).toEqual([[25, -9], [1]]);
    expect(fillEvenOdd(contours, target)).toEqual(target);
  });

  it('changes only pixels within the tolerance of a border, and loses no loop', () => {
    fc.assert(
      fc.property(pictures, fc.constantFrom(0.5, 1, 2.5), (picture, tolerance) => {
        const runs = slowRuns(picture);
        const contours = traceContours(runs, { tolerance });
        const [exact, simple] = [traceContours(runs), contours].map((all) =>
          all.flatMap((each) => [each.outer, ...each.holes]),
        );
        expect(simple.filter((loop) => loop.length >= 6)).toHaveLength(exact.length);
        const before = slowBitmap(picture);
        const far = toBitmap(fillEvenOdd(contours, picture)).findIndex((value, at) => {
          const centre = [(at % picture.width) + 0.5, Math.floor(at / picture.width) + 0.5];
          // The fill's grid is a fifth of a pixel.
          return value !== before[at] && exact.every((loop) => distanceTo(loop, centre) > tolerance + 0.2);
        });
        expect(far).toBe(-1);
      }),
      { ...SEEDED, numRuns: 40 },
    );
  });

  it('makes a disc a few vertices', () => {
    const disc = slowRuns({ width: 100, height: 100, at: (x, y) => Math.hypot(x - 50, y - 50) < 45 });
    const [[exact], [simple]] = [traceContours(disc), traceContours(disc, { tolerance: 1.5 })];
    expect(exact.outer.length / 2).toBeGreaterThan(200);
    expect(simple.outer.length / 2).toBeLessThan(30);
    expect(areaOf(simple.outer) / areaOf(exact.outer)).toBeCloseTo(1, 1);
  });
});

describe('simplifyPolygon', () => {
  it('keeps some of the vertices, in order, and passes within the tolerance of all', () => {
    fc.assert(
      fc.property(polygons, fc.constantFrom(0, 0.5, 4, 12, Infinity), (polygon, tolerance) => {
        const simple = simplifyPolygon(polygon, tolerance);
        const left = pointsOf(simple).map(String);
        for (const point of pointsOf(polygon)) {
          if (String(point) === left[0]) left.shift();
          expect(distanceTo(simple, point)).toBeLessThanOrEqual(tolerance + 1e-9);
        }
        expect(left).toEqual([]);
      }),
      QUICK,
    );
  });

  it('drops vertices along an edge, the first too, and keeps a thin rectangle at any tolerance', () => {
    const line = [5, 0, 9, 0, 9, 1, 4, 1, 0, 1, 0, 0, 0, 0];
    for (const tolerance of [0, 100]) expect(simplifyPolygon(line, tolerance)).toEqual([9, 0, 9, 1, 0, 1, 0, 0]);
  });

  it('keeps all 20,000 teeth of a comb', () => {
    const teeth = Array.from({ length: 40_001 }, (_, x) => [4 * x, 10 * (x % 2)]).flat();
    expect(simplifyPolygon([...teeth, 160_000, -9, 0, -9], 1)).toHaveLength(teeth.length + 4);
  });

  it.each([
    [() => simplifyPolygon([0, 0, 1], 1), 'BAD_POLYGON', 'has 3 numbers'],
    [() => simplifyPolygon([0, NaN], 1), 'BAD_POLYGON', 'but is NaN'],
    [() => simplifyPolygon([], -1), 'BAD_OPTION', 'The tolerance must be a number, 0 or more, but is -1'],
    [() => traceContours(drawn('.'), { tolerance: NaN }), 'BAD_OPTION', 'but is NaN'],
    [() => traceContours(drawn('#'), 2 as never), 'BAD_OPTION', 'an object with no keys but tolerance'],
    [
      () => fillEvenOdd([0, 0, 4, 0, 4, 4] as never, drawn('#')),
      'BAD_POLYGON',
      'a list of x, y pairs, but this one is no list',
    ],
  ])('refuses bad input %#', (action, code, message) => {
    expect(thrownBy(action)).toMatchObject({ code, message: expect.stringContaining(message) });
  });
});

it('fills the pixels that an odd number of loops cover', () => {
  const matrices = fc.constantFrom<Matrix | undefined>(undefined, [-1.13, 0.41, 30.7, 0.37, 0.93, -4.2]);
  fc.assert(
    fc.property(fc.array(polygons, { maxLength: 4 }), sizes, matrices, (loops, size, matrix) => {
      const bitmaps = loops.map((loop) => toBitmap(fillPolygons([loop], size, matrix)));
      const at = (x: number, y: number) => bitmaps.filter((bitmap) => bitmap[y * size.width + x]).length % 2 === 1;
      expect(fillEvenOdd(loops, size, matrix)).toEqual(slowRuns({ ...size, at }));
    }),
    QUICK,
  );
});
