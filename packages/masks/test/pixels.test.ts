import { difference, fillBox, fromBitmap, intersection, iou, iouMatrix, paintBits, paintBytes } from '@maskline/masks';
import { runsArea, runsBox, toBitmap, union } from '@maskline/masks';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { drawn, type Picture, pictures, picturesOf, SEEDED, sizes, slowBitmap } from './reference.js';
import { slowRuns, thrownBy } from './reference.js';

const slowArea = (picture: Picture) => slowBitmap(picture).reduce((sum, pixel) => sum + pixel, 0);

describe('bitmaps', () => {
  it('convert both ways, with any value but 0 as foreground', () => {
    fc.assert(
      fc.property(pictures, (picture) => {
        const [runs, bitmap] = [slowRuns(picture), slowBitmap(picture)];
        expect(toBitmap(runs)).toEqual(bitmap);
        const levels = [...bitmap].map((pixel, index) => pixel * (1 + (index % 255)));
        expect(fromBitmap(Uint8Array.from([9, ...levels]).subarray(1), picture)).toEqual(runs);
        expect(
          fromBitmap(
            Float32Array.from(levels, (level) => level / 4),
            picture,
          ),
        ).toEqual(runs);
      }),
      SEEDED,
    );
  });

  it('show a lone pixel anywhere, at any alignment', () => {
    const size = { width: 13, height: 11 };
    for (let offset = 0; offset < 4; offset++) {
      for (let index = 0; index < 143; index++) {
        const bitmap = new Uint8Array(143 + offset).subarray(offset).fill(128, index, index + 1);
        const [x, y] = [index % 13, Math.floor(index / 13)];
        expect(fromBitmap(bitmap, size)).toEqual(fillBox([x, y, x + 1, y + 1], size));
      }
    }
  });

  it('get a span of any start and length, as bytes and as bits', () => {
    for (let left = 0; left < 9; left++) {
      for (let right = left; right <= 104; right++) {
        const runs = fillBox([left, 0, right, 1], { width: 104, height: 1 });
        const [bytes, bits] = [new Uint8Array(new SharedArrayBuffer(105), 1), new Uint8Array(14).subarray(1)];
        paintBytes(runs, bytes, 104);
        paintBits(runs, bits, 13);
        const expected = '0'.repeat(left) + '1'.repeat(right - left) + '0'.repeat(104 - right);
        expect(bytes.join('')).toBe(expected);
        expect(Array.from(bytes, (_, x) => (bits[x >> 3] >> (x & 7)) & 1).join('')).toBe(expected);
      }
    }
  });

  it('are painted on the foreground alone, as bytes and as bits, in wider rows', () => {
    fc.assert(
      fc.property(pictures, fc.nat(3), (picture, spare) => {
        const { width, height, at } = picture;
        const bytes = new Uint8Array((width + spare) * height).fill(7);
        paintBytes(slowRuns(picture), bytes, width + spare);
        expect(bytes).toEqual(slowBitmap({ width: width + spare, height, at }).map((pixel) => pixel || 7));

        const rowBytes = Math.ceil(width / 8) + spare;
        const bits = new Uint8Array(rowBytes * height);
        paintBits(slowRuns(picture), bits, rowBytes);
        const unpacked = Uint8Array.from({ length: 8 * bits.length }, (_, i) => (bits[i >> 3] >> (i & 7)) & 1);
        expect(unpacked).toEqual(slowBitmap({ width: 8 * rowBytes, height, at }));
      }),
      SEEDED,
    );
  });

  it('pack long spans', () => {
    const bits = new Uint8Array(40);
    paintBits(fillBox([3, 0, 314, 1], { width: 320, height: 1 }), bits, 40);
    expect([...bits]).toEqual([0xf8, ...Array(38).fill(0xff), 0x03]);
  });

  it('refuse memory of the wrong size', () => {
    const runs = drawn('##', '##');
    expect(thrownBy(() => paintBytes(runs, new Uint8Array(3), 2)).code).toBe('SIZE_MISMATCH');
    expect(thrownBy(() => paintBytes(runs, new Uint8Array(4), 1)).code).toBe('SIZE_MISMATCH');
    expect(thrownBy(() => fromBitmap([1], runs))).toMatchObject({ code: 'SIZE_MISMATCH', expected: 4, actual: 1 });
  });
});

describe('measures and set operations', () => {
  it('give the area and the box of the pixels', () => {
    fc.assert(
      fc.property(pictures, (picture) => {
        const set = [...slowBitmap(picture)].flatMap((pixel, index) => (pixel ? [index] : []));
        const xs = set.map((index) => index % picture.width);
        const ys = set.map((index) => Math.floor(index / picture.width));
        const box = [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1];
        expect(runsArea(slowRuns(picture))).toBe(set.length);
        expect(runsBox(slowRuns(picture))).toEqual(set.length > 0 ? box : undefined);
      }),
      SEEDED,
    );
  });

  it('equal the same work on pixels', () => {
    const pairs = sizes.chain((size) => fc.tuple(picturesOf(size), picturesOf(size)));
    fc.assert(
      fc.property(pairs, ([p, q]) => {
        const [a, b] = [slowRuns(p), slowRuns(q)];
        const either: Picture = { ...p, at: (x, y) => p.at(x, y) || q.at(x, y) };
        const both: Picture = { ...p, at: (x, y) => p.at(x, y) && q.at(x, y) };
        expect(union(a, b)).toEqual(slowRuns(either));
        expect(intersection(a, b)).toEqual(slowRuns(both));
        expect(difference(a, b)).toEqual(slowRuns({ ...p, at: (x, y) => p.at(x, y) && !q.at(x, y) }));
        const expected = [slowArea(both) / slowArea(either) || 0, slowArea(both) / slowArea(p) || 0];
        expect([iou(a, b), iou(a, b, { crowd: true })]).toEqual(expected);
        expect([...iouMatrix([a], [b, b], [false, true])]).toEqual(expected);
      }),
      SEEDED,
    );
  });

  it('work on a canvas near the limit', () => {
    const size = { width: 46340, height: 46340 };
    const corner = fillBox([46330, 46330, 46340, 46340], size);
    expect(runsBox(corner)).toEqual([46330, 46330, 46340, 46340]);
    expect(runsArea(difference(fillBox([0, 0, 46340, 46340], size), corner))).toBe(46340 ** 2 - 100);
  });

  it.each([union, intersection, difference, iou])('refuse masks of two sizes: %o', (operation) => {
    expect(thrownBy(() => operation(drawn('##'), drawn('#', '#'))).code).toBe('SIZE_MISMATCH');
  });

  it('refuse a matrix of mixed sizes or with too few crowd flags', () => {
    expect(thrownBy(() => iouMatrix([drawn('..')], [drawn('.')])).code).toBe('SIZE_MISMATCH');
    expect(thrownBy(() => iouMatrix([], [drawn('.')], [])).code).toBe('SIZE_MISMATCH');
  });
});
