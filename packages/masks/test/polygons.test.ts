import {
  fillPolygons,
  type Matrix,
  polygonExtent,
  runsArea,
  runsBox,
  traceBorders,
  tracePolygons,
} from '@maskline/masks';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import fixtures from './fixtures/polygons.json' with { type: 'json' };
import { describeMasks, drawn, pictures, SEEDED, slowRuns, thrownBy } from './reference.js';

const EIGHT = { width: 8, height: 8 };
const square = (x: number, y: number, side: number) => [x, y, x + side, y, x + side, y + side, x, y + side];

describe('fillPolygons', () => {
  it('equals pycocotools on self-crossing, off-canvas and moved polygons', () => {
    expect(fixtures).toHaveLength(60);
    for (const { shapes, matrix, expected, ...size } of fixtures) {
      const masks = shapes.map((parts) => fillPolygons(parts, size, matrix as unknown as Matrix));
      expect(describeMasks(masks)).toEqual(expected);
    }
  });

  it('unites overlapping parts, and any number of them', () => {
    expect(runsArea(fillPolygons([square(1, 1, 3), square(2, 2, 3)], EIGHT))).toBe(14);
    expect(runsArea(fillPolygons([], EIGHT))).toBe(0);
    const dots = Array.from({ length: 5000 }, (_, index) => square(2 * (index % 100), 2 * Math.floor(index / 100), 1));
    expect(runsArea(fillPolygons(dots, { width: 200, height: 100 }))).toBe(5000);
  });

  it.each([1e9, 1e14])('clips a vertex at %d without walking to it', (far) => {
    const near = fillPolygons([[0, 0, 1000, 1000, 0, 8]], EIGHT);
    expect(runsArea(near)).toBe(36);
    expect(fillPolygons([[0, 0, far, far, 0, 8]], EIGHT)).toEqual(near);
    expect(runsArea(fillPolygons([[-far, -far, far, -far, 0, far]], EIGHT))).toBe(64);
  });

  it('gives the extent of the filled pixels for a cropped triangle', () => {
    const cropped = fillPolygons([[0, 0, 10, 0, 0, 10]], { width: 4, height: 10 }, [1, 0, -6, 0, 1, 0]);
    expect(runsBox(cropped)).toEqual([0, 0, 3, 3]);
  });

  it.each([[[0, 0, 4, 0, 4, 4, 1]], [[0, 0, NaN, 0, 4, 4]], [[0, 0, 4, Infinity, 4, 4]], [[0, 0, 1e300, 0, 4, 4]]])(
    'refuses %j, and works afterwards',
    (part) => {
      expect(thrownBy(() => fillPolygons([part], EIGHT)).code).toBe('BAD_POLYGON');
      expect(runsArea(fillPolygons([square(1, 1, 3)], EIGHT))).toBe(9);
    },
  );

  it('refuses an outline with too many crossings', () => {
    const zigzag = Array.from({ length: 2000 }, (_, index) => [index % 2 ? 16000 : 0, index]).flat();
    expect(thrownBy(() => fillPolygons([zigzag], { width: 16000, height: 2000 })).message).toMatch(/at most 16777216/);
  });
});

it('traces the borders of a region and of its hole apart, and in opposite directions', () => {
  const frame = { width: 3, height: 3, counts: Int32Array.of(0, 4, 1, 4) };
  const signedArea = (loop: number[]) =>
    loop.reduce((sum, x, i) => (i % 2 ? sum : sum + x * (loop[(i + 3) % loop.length] - loop[i + 1])), 0);
  expect(traceBorders(frame).map(signedArea)).toEqual([9, -1]);
});

describe('tracePolygons', () => {
  it('fills back to the same mask, also when enlarged', () => {
    fc.assert(
      fc.property(pictures, (picture) => {
        const runs = slowRuns(picture);
        const polygons = tracePolygons(runs);
        expect(fillPolygons(polygons, picture)).toEqual(runs);
        const twice = { width: 2 * picture.width, height: 2 * picture.height };
        const enlarged = slowRuns({ ...twice, at: (x, y) => picture.at(x >> 1, y >> 1) });
        expect(fillPolygons(polygons, twice, [2, 0, 0, 0, 2, 0])).toEqual(enlarged);
      }),
      SEEDED,
    );
  });

  it('gives only the corners, and one polygon for each region', () => {
    expect(tracePolygons(drawn('....', '.###', '.###'))).toEqual([[4, 1, 4, 3, 1, 3, 1, 1]]);
    expect(tracePolygons(drawn('#.', '.#'))).toHaveLength(2);
    expect(tracePolygons(drawn('#####', '#.#.#', '#####'))).toHaveLength(1);
    expect(tracePolygons(drawn('#####', '#...#', '#.#.#', '#...#', '#####'))).toHaveLength(2);
    expect(tracePolygons(drawn('..'))).toEqual([]);
  });
});

it('gives the extent of all parts’ vertices, fractions and all', () => {
  expect(polygonExtent([square(1, 2, 3), Float32Array.of(-0.5, 3, 2, 9.25, 2, 3)])).toEqual([-0.5, 2, 4, 9.25]);
  expect(polygonExtent([[]])).toEqual([Infinity, Infinity, -Infinity, -Infinity]);
});
