import { fromRgba, type FromRgbaOptions, paintRgba, toRgba } from '@maskline/masks';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { drawn, pictures, SEEDED, slowBitmap, slowRuns, thrownBy } from './reference.js';

const colors = fc.array(fc.nat(255), { minLength: 4, maxLength: 4 });

it('writes any mask in two colours, and reads it back', () => {
  fc.assert(
    fc.property(pictures, colors, colors, (picture, color, background) => {
      fc.pre(String(color) !== String(background));
      const runs = slowRuns(picture);
      const image = toRgba(runs, color, background);
      expect(image.data.join()).toBe([...slowBitmap(picture)].map((value) => (value ? color : background)).join());
      expect(fromRgba(image, { color })).toEqual(runs);
      expect(fromRgba(toRgba(runs))).toEqual(runs);
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

const PIXELS = [
  [0, 0, 0, 0],
  [0, 0, 0, 255],
  [200, 0, 0, 127],
  [200, 0, 0, 128],
  [0, 200, 9, 255],
];
// At an odd address, as a part of a Buffer may be.
const row = () => ({ width: 5, height: 1, data: Uint8Array.of(7, ...PIXELS.flat()).subarray(1) });

it.each<[FromRgbaOptions, string]>([
  [{}, '.#.##'],
  [{ threshold: 0 }, '.####'],
  [{ channel: 'red' }, '..##.'],
  [{ channel: 'green' }, '....#'],
  [{ channel: 'blue', threshold: 8 }, '....#'],
  [{ color: [0, 0, 0] }, '.#...'],
  [{ color: [200, 0, 0] }, '..##.'],
  [{ color: [200, 0, 0, 127] }, '..#..'],
])('reads %j as %s', (options, expected) => {
  expect(fromRgba(row(), options)).toEqual(drawn(expected));
});

it('paints over an image, and leaves the rest', () => {
  const image = row();
  paintRgba(drawn('#..#.'), image, [1, 2, 3]);
  expect([...image.data]).toEqual(PIXELS.with(0, [1, 2, 3, 255]).with(3, [1, 2, 3, 255]).flat());
});

it.each([
  [() => fromRgba({ ...row(), data: new Uint8Array(15) }), 'SIZE_MISMATCH', "20 bytes, but this one's data has 15"],
  [() => fromRgba({ ...row(), data: new Float32Array(20) as never }), 'SIZE_MISMATCH', 'is no Uint8Array'],
  [() => paintRgba(drawn('#'), row(), [0, 0, 0]), 'SIZE_MISMATCH', '1 wide and 1 high'],
  [() => fromRgba(row(), { channel: 'a' as never }), 'BAD_OPTION', 'one of red, green, blue, alpha'],
  [() => fromRgba(row(), { threshold: 0.5 }), 'BAD_OPTION', 'from 0 to 255, but is 0.5'],
  [() => fromRgba(row(), { color: [0, 0, 0], threshold: 0 }), 'BAD_OPTION', 'left out'],
  [() => fromRgba(row(), { colour: [0, 0, 0] } as never), 'BAD_OPTION', 'no keys but channel, threshold, color'],
  [() => toRgba(drawn('#'), [255, 0, 0, 0.5]), 'BAD_OPTION', 'but is [255,0,0,0.5]'],
  [() => toRgba(drawn('#'), 'red' as never), 'BAD_OPTION', '3 or 4 whole numbers'],
])('refuses bad input %#', (action, code, message) => {
  expect(thrownBy(action)).toMatchObject({ code, message: expect.stringContaining(message) });
});
