import type { Size } from '@maskline/core';
import { createRuns, encodeCounts, fillPolygons, fromBitmap, runsArea } from '@maskline/masks';
import { readSegmentation, writeSegmentation } from '@maskline/rle-io';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

const SQUARE = [1, 1, 4, 1, 4, 4, 1, 4];
const LINE = [6, 1, 6, 5];
const EIGHT = { width: 8, height: 8 };
const SMALL = { width: 4, height: 3 };

function read(segmentation: unknown, size: Size) {
  const warnings: string[] = [];
  const shape = readSegmentation(segmentation, size, (code, message) => warnings.push(`${code}: ${message}`));
  const runs = shape && ('counts' in shape ? shape : fillPolygons(shape, size));
  return { runs, area: runs && runsArea(runs), warnings };
}

describe('readSegmentation', () => {
  it.each<[string, unknown, Size, number | undefined, RegExp?]>([
    ['a polygon', [SQUARE], EIGHT, 9],
    ['a typed array', [Float64Array.from(SQUARE)], EIGHT, 9],
    ['overlapping parts', [SQUARE, SQUARE.map((value) => value + 1)], EIGHT, 14],
    ['a far vertex', [[0, 0, 1e9, 1e9, 0, 8]], EIGHT, 36],
    ['a two-point part first', [LINE, SQUARE], EIGHT, 9, /^SHORT_POLYGON/],
    ['a two-point part last', [SQUARE, LINE], EIGHT, 9, /^SHORT_POLYGON/],
    ['only a two-point part', [LINE], EIGHT, undefined, /^SHORT_POLYGON/],
    ['no outer list', SQUARE, EIGHT, 9, /^FLAT_POLYGON/],
    ['plain RLE', { size: [3, 4], counts: [4, 2, 6] }, SMALL, 2],
    ['compressed RLE with sizes as floats', JSON.parse('{"size":[3.0,4.0],"counts":"426"}'), SMALL, 2],
    ['RLE in a list', [{ size: [3, 4], counts: '426' }], SMALL, 2, /^WRAPPED_RLE/],
    ["Python's bytes", { size: [3, 4], counts: "b'426'" }, SMALL, 2, /^BYTES_REPR/],
    ['short runs', { size: [3, 4], counts: [4, 2] }, SMALL, 2, /^SHORT_RUNS.* 6 of 12 /],
    [
      'a short string',
      { size: [2400, 2400], counts: 'PQRQ2[1\\Y2f0gNVNRhMg2' },
      { width: 2400, height: 2400 },
      209,
      /^SHORT_RUNS.* of 5760000 /,
    ],
  ])('reads %s', (_, segmentation, size, area, warning) => {
    const result = read(segmentation, size);
    expect(result.area).toBe(area);
    expect(result.warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
  });

  it.each([[undefined], [null], [[]], [[[]]], [{}], [''], [{ size: [], counts: [] }]])(
    'finds no mask in %j',
    (value) => {
      expect(read(value, EIGHT)).toEqual({ warnings: [] });
    },
  );

  it("undoes the doubled backslashes of Python's bytes", () => {
    const counts = encodeCounts([44, 20]);
    expect(counts).toContain('\\');
    const repr = `b'${counts.replaceAll('\\', '\\\\')}'`;
    expect(read({ size: [8, 8], counts: repr }, EIGHT).runs).toEqual(createRuns([44, 20], EIGHT));
  });

  it.each<[string, unknown, string, RegExp]>([
    ['a ninth number', [[...SQUARE, 2]], 'BAD_POLYGON', /9 numbers/],
    ['NaN', [[0, 0, NaN, 1, 2, 2]], 'BAD_POLYGON', /NaN/],
    ['Infinity', [[0, 0, 1, 1, 2, -Infinity]], 'BAD_POLYGON', /Infinity/],
    ['null', [[0, 0, null, 1, 2, 2]], 'BAD_POLYGON', /null/],
    ['words', [[0, 0, 'one', 1, 2, 2]], 'BAD_POLYGON', /"one"/],
    ['points as pairs', JSON.parse('[[[1,1],[4,1],[4,4]]]'), 'BAD_POLYGON', /flatten/],
    ['points as parts', JSON.parse('[[1,1],[4,1],[4,4]]'), 'BAD_POLYGON', /flatten/],
    ['too many vertices', [new Float64Array(2_000_002)], 'TOO_MANY_VERTICES', /1000001 .* 1000000/],
    ['a swapped size', { size: [4, 3], counts: '426' }, 'SIZE_MISMATCH', /height and width look swapped/],
    ['another size', { size: [2, 6], counts: '426' }, 'SIZE_MISMATCH', /\[2, 6\].*3 high and 4 wide/],
    ['no size', { counts: '426' }, 'BAD_RLE', /size must be/],
    ['no counts', { size: [3, 4] }, 'BAD_RLE', /counts must be/],
    ['long runs', { size: [3, 4], counts: [4, 2, 9] }, 'BAD_RLE', /15 .* 12/],
    ['a negative run', { size: [3, 4], counts: [4, -2, 6] }, 'BAD_RLE', /-2.* 8 .* 12/],
    ['a negative run in a string', { size: [3, 4], counts: '4N6' }, 'BAD_RLE', /-2.* 8 .* 12/],
    ['a string cut short', { size: [3, 4], counts: '42a' }, 'BAD_RLE', /cut off/],
    ['a file name', 'mask.png', 'BAD_SEGMENTATION', /"mask.png"/],
  ])('refuses %s', (_, segmentation, code, message) => {
    const expected = { name: 'MasklineError', kind: 'data', code, message: expect.stringMatching(message) };
    expect(() => readSegmentation(segmentation, SMALL)).toThrow(expect.objectContaining(expected));
  });

  it('gives a shape that can be filled, or a coded error, for any JSON', () => {
    const counts = fc.oneof(fc.jsonValue(), fc.string(), fc.array(fc.integer({ min: -1, max: 6 })));
    const rle = fc.record({ size: fc.oneof(fc.constant([3, 4]), fc.jsonValue()), counts });
    const check = (value: unknown) => {
      let total = 12;
      try {
        total = read(value, SMALL).runs?.counts.reduce((sum, count) => sum + count) ?? total;
      } catch (error) {
        expect(error).toMatchObject({ name: 'MasklineError', kind: 'data' });
      }
      expect(total).toBe(12);
    };
    const values = fc.oneof(fc.jsonValue(), rle, fc.array(fc.array(fc.double())));
    fc.assert(fc.property(values, check), { seed: 1, numRuns: 2000 });
  });
});

describe('writeSegmentation', () => {
  it('writes each form, with the height first', () => {
    const runs = createRuns([4, 2, 6], SMALL);
    expect(writeSegmentation(runs, SMALL)).toEqual({ size: [3, 4], counts: '426' });
    expect(writeSegmentation(runs, SMALL, 'rle')).toEqual({ size: [3, 4], counts: [4, 2, 6] });
    expect(writeSegmentation(runs, SMALL, 'polygons')).toEqual([[2, 1, 2, 3, 1, 3, 1, 1]]);
    expect(writeSegmentation([Float32Array.from(SQUARE)], EIGHT, 'polygons')).toEqual([SQUARE]);
    expect(read(writeSegmentation([SQUARE], EIGHT), EIGHT).area).toBe(9);
    expect(() => writeSegmentation(runs, EIGHT)).toThrow(/another size/);
  });

  it.each(['polygons', 'rle', 'compressed-rle'] as const)('reads back the same pixels from %s', (form) => {
    const bitmaps = fc.array(fc.nat(2), { minLength: 64, maxLength: 64 });
    const check = (bitmap: number[]) => {
      const runs = fromBitmap(bitmap, EIGHT);
      const saved = JSON.stringify(writeSegmentation(runs, EIGHT, form));
      expect(read(JSON.parse(saved), EIGHT)).toMatchObject({ runs, warnings: [] });
    };
    fc.assert(fc.property(bitmaps, check), { seed: 1 });
  });
});
