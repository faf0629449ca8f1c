import { clipRuns, fillBox, type Matrix, padRuns, runsBox, warpRuns } from '@maskline/masks';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { drawn, type Picture, pictures, SEEDED, sizes, slowRuns, thrownBy } from './reference.js';

/** Multiples of a quarter are exact, so the references below see every tie as a tie. */
const quarters = (min: number, max: number) => fc.integer({ min: 4 * min, max: 4 * max }).map((value) => value / 4);

function sourcePixel(m: Matrix, x: number, y: number): [number, number] {
  const [dx, dy] = [x + 0.5 - m[2], y + 0.5 - m[5]];
  const determinant = m[0] * m[4] - m[1] * m[3];
  return [Math.floor((m[4] * dx - m[1] * dy) / determinant), Math.floor((m[0] * dy - m[3] * dx) / determinant)];
}

describe('warpRuns', () => {
  const zero = fc.constant(0);
  const [factor, shift] = [quarters(-3, 3), quarters(-10, 30)];

  it.each([
    ['scales, flips and shifts', fc.tuple(factor, zero, shift, zero, factor, shift)],
    ['quarter turns', fc.tuple(zero, factor, shift, factor, zero, shift)],
    ['any affine map', fc.tuple(factor, factor, shift, factor, factor, shift)],
  ])('takes the pixel under each centre: %s', (_, matrices) => {
    const invertible = (matrices as fc.Arbitrary<Matrix>).filter((m) => m[0] * m[4] !== m[1] * m[3]);
    fc.assert(
      fc.property(pictures, invertible, sizes, (picture, matrix, size) => {
        const expected = slowRuns({ ...size, at: (x, y) => picture.at(...sourcePixel(matrix, x, y)) });
        expect(warpRuns(slowRuns(picture), matrix, size)).toEqual(expected);
      }),
      { seed: 1, numRuns: 600 },
    );
  });

  it.each([
    [9, 3],
    [640, 550],
    [550, 640],
    [1333, 62],
    [4000, 1400],
  ])('resizes %d to %d as integer arithmetic does, in both directions', (from, to) => {
    const stripe = (index: number) => index % 2 === 1;
    const moved = (index: number) => stripe(Math.floor(((2 * index + 1) * from) / (2 * to)));
    const row = slowRuns({ width: from, height: 1, at: stripe });
    const expected = slowRuns({ width: to, height: 1, at: moved }).counts;
    expect(warpRuns(row, [to / from, 0, 0, 0, 1, 0], { width: to, height: 1 }).counts).toEqual(expected);
    expect(warpRuns(row, [0, 1, 0, to / from, 0, 0], { width: 1, height: to }).counts).toEqual(expected);
    const column = { ...row, width: 1, height: from };
    expect(warpRuns(column, [1, 0, 0, 0, to / from, 0], { width: 1, height: to }).counts).toEqual(expected);
  });

  it('keeps the size of a turned disc', () => {
    const disc = slowRuns({ width: 40, height: 40, at: (x, y) => Math.hypot(x - 19.5, y - 19.5) < 10 });
    const c = Math.SQRT1_2;
    expect(runsBox(warpRuns(disc, [c, -c, 20, c, c, 20 - 40 * c], disc))).toEqual([10, 10, 30, 30]);
  });

  it('returns its input for the identity, and refuses what cannot be inverted', () => {
    const runs = drawn('#.', '.#');
    expect(warpRuns(runs, [1, 0, 0, 0, 1, 0], runs)).toBe(runs);
    expect(thrownBy(() => warpRuns(runs, [1, 2, 0, 2, 4, 0], runs)).code).toBe('BAD_MATRIX');
    expect(thrownBy(() => warpRuns(runs, [1, 0, NaN, 0, 1, 0], runs)).code).toBe('BAD_MATRIX');
  });
});

describe('padRuns', () => {
  it('adds background to the right and below', () => {
    expect(padRuns(drawn('##', '.#'), { width: 3, height: 3 })).toEqual(drawn('##.', '.#.', '...'));
    expect(thrownBy(() => padRuns(drawn('##'), { width: 1, height: 3 })).code).toBe('SIZE_MISMATCH');
  });
});

describe('clipRuns and fillBox', () => {
  function expectClip(picture: Picture, convex: number[], inside: Picture['at']) {
    const runs = slowRuns(picture);
    const expected = slowRuns({ ...picture, at: (x, y) => picture.at(x, y) && inside(x + 0.5, y + 0.5) });
    const reversed = convex.map((_, index) => convex[convex.length - 2 - index + 2 * (index % 2)]);
    for (const outline of [convex, reversed]) {
      const clipped = clipRuns(runs, outline);
      expect(clipped).toEqual(expected);
      expect(clipped === runs).toBe(expected.counts.join() === runs.counts.join());
    }
  }

  it('keep centres on the left and top edges of a rectangle, and not on the others', () => {
    const [start, length] = [quarters(-5, 15), quarters(0, 50)];
    fc.assert(
      fc.property(pictures, start, start, length, length, (picture, x1, y1, width, height) => {
        const [x2, y2] = [x1 + width, y1 + height];
        const inside = (x: number, y: number) => x >= x1 && x < x2 && y >= y1 && y < y2;
        expectClip(picture, [x1, y1, x2, y1, x2, y2, x1, y2], inside);
        const box = slowRuns({ ...picture, at: (x, y) => inside(x + 0.5, y + 0.5) });
        expect(fillBox([x1, y1, x2, y2], picture)).toEqual(box);
      }),
      SEEDED,
    );
  });

  it('clips to turned polygons', () => {
    const corners = fc.integer({ min: 3, max: 8 });
    fc.assert(
      fc.property(pictures, corners, quarters(1, 50), quarters(0, 6), (picture, count, radius, turn) => {
        const angles = Array.from({ length: count }, (_, index) => turn + 0.01 + (2 * Math.PI * index) / count);
        const convex = angles.flatMap((angle) => [11.3 + radius * Math.cos(angle), 7.1 + radius * Math.sin(angle)]);
        const half = Math.PI / count;
        expectClip(picture, convex, (x, y) =>
          angles.every(
            (a) => (x - 11.3) * Math.cos(a + half) + (y - 7.1) * Math.sin(a + half) < radius * Math.cos(half),
          ),
        );
      }),
      SEEDED,
    );
  });

  it('leave nothing for an empty outline or an inside-out box, and refuse NaN', () => {
    const runs = drawn('##', '##');
    expect(clipRuns(runs, [])).toEqual(drawn('..', '..'));
    expect(fillBox([0, 2, 2, 0], runs)).toEqual(drawn('..', '..'));
    expect(thrownBy(() => clipRuns(runs, [0, 0, NaN, 0, 2, 2])).code).toBe('BAD_POLYGON');
    expect(thrownBy(() => fillBox([0, 0, NaN, 2], runs)).code).toBe('BAD_BOX');
  });
});
