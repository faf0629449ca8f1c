import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fillPolygons, fromBitmap, joinPolygons, polygonExtent, runsBox, traceRing } from '@maskline/masks';

const SEEDED = { seed: 15, numRuns: 300 };

const masks = fc
  .record({ width: fc.integer({ min: 1, max: 14 }), height: fc.integer({ min: 1, max: 14 }), level: fc.nat(4) })
  .chain(({ level, ...size }) => {
    const length = size.width * size.height;
    const values = fc.array(fc.noBias(fc.nat(4)), { minLength: length, maxLength: length });
    return values.map((each) =>
      fromBitmap(
        Uint8Array.from(each, (value) => Number(value >= level)),
        size,
      ),
    );
  });

it('traces any mask as one ring that fills back exactly, with its extent', () => {
  fc.assert(
    fc.property(masks, (runs) => {
      const ring = traceRing(runs);
      expect(fillPolygons([ring], runs)).toEqual(runs);
      if (ring.length > 0) expect(polygonExtent([ring]).map(Math.round)).toEqual(runsBox(runs));
    }),
    SEEDED,
  );
});

it('traces thousands of specks', () => {
  const size = { width: 121, height: 90 };
  const runs = fromBitmap(
    Uint8Array.from({ length: 121 * 90 }, (_, i) => i % 2),
    size,
  );
  expect(fillPolygons([traceRing(runs)], size)).toEqual(runs);
});

it('joins parts that lie apart without changing a pixel, whatever their slopes', () => {
  const part = fc.array(fc.tuple(fc.nat(900), fc.nat(900)), { minLength: 3, maxLength: 8 });
  const size = { width: 30, height: 30 };
  fc.assert(
    fc.property(fc.array(part, { maxLength: 9 }), (cells) => {
      const parts = cells.map((points, cell) =>
        points.flatMap(([x, y]) => [x / 100 + 10 * (cell % 3), y / 100 + 10 * Math.floor(cell / 3)]),
      );
      expect(fillPolygons([joinPolygons(parts)], size)).toEqual(fillPolygons(parts, size));
    }),
    SEEDED,
  );
});

it('bridges each part to its nearest neighbour, in whatever order they come', () => {
  const triangle = (x: number) => [x, 0, x + 2, 0, x + 1, 5];
  const ring = joinPolygons([triangle(0), triangle(20), triangle(10)]);
  const xs = ring.filter((_, i) => i % 2 === 0);
  expect(Math.max(...xs.map((x, i) => Math.abs(x - xs.at(i - 1)!)))).toBe(8);
});
