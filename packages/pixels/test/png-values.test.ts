import { deflateSync } from 'node:zlib';
import { decodePngValues } from '@maskline/pixels';
import fc from 'fast-check';
import { decode } from 'fast-png';
import sharp from 'sharp';
import { expect, test } from 'vitest';

/** A PNG of any filtered bytes at all. Checksums of chunks are left 0. */
function pngOf(width: number, height: number, depth: number, colorType: number, rows: Uint8Array) {
  const number = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, content: Uint8Array) => [number(content.length), Buffer.from(type), content, number(0)];
  const pixels = deflateSync(rows);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...chunk('IHDR', Buffer.concat([number(width), number(height), Buffer.of(depth, colorType, 0, 0, 0)])),
    ...chunk('IDAT', pixels.subarray(0, 5)),
    ...chunk('IDAT', pixels.subarray(5)),
    ...chunk('IEND', Buffer.of()),
  ]);
}

test("undoes every filter as fast-png does, where most of a row's bytes are 0", () => {
  const forms = fc.constantFrom([8, 0, 1], [16, 0, 2], [8, 4, 2], [8, 2, 3], [8, 6, 4], [16, 2, 6]);
  const filters = fc.array(fc.nat(4), { minLength: 1, maxLength: 8 });
  const marks = fc.array(fc.tuple(fc.nat(9999), fc.nat(255)), { maxLength: 30, size: 'max' });
  const property = fc.property(forms, fc.integer({ min: 1, max: 50 }), filters, marks, (form, width, byRow, marked) => {
    const [depth, colorType, pixelBytes] = form;
    const stride = width * pixelBytes + 1;
    const rows = new Uint8Array(byRow.length * stride);
    for (const [at, value] of marked) rows[at % rows.length] = value;
    byRow.forEach((filter, row) => (rows[row * stride] = filter));
    const png = pngOf(width, byRow.length, depth, colorType, rows);
    expect(decodePngValues(png).data.join()).toBe(decode(png).data.join());
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test.each([
  [1, 1, {}],
  [13, 11, {}],
  [3, 9, { palette: true, colours: 4 }],
  [13, 11, { palette: true, colours: 16 }],
])("reads libpng's interlaced %dx%d image, with %j", async (width, height, options) => {
  const data = Buffer.from(
    Array.from({ length: width * height * 3 }, (_, i) => ((Math.floor(i / 3) ** 2 % 7) & 3) * 80),
  );
  const raw = { width, height, channels: 3 as const };
  const png = await sharp(data, { raw })
    .png({ progressive: true, adaptiveFiltering: true, ...options })
    .toBuffer();
  const { data: values, palette } = decodePngValues(png);
  const colors = palette
    ? [...values].flatMap((index) => [...palette.subarray(3 * index, 3 * index + 3)])
    : [...values];
  expect([png[28], colors]).toEqual([1, [...(await sharp(png).removeAlpha().raw().toBuffer())]]);
});

test.each([
  ['too few rows', pngOf(2, 3, 8, 0, new Uint8Array(6)), 'BROKEN_IMAGE'],
  ['far more than its header says', pngOf(2, 3, 8, 0, new Uint8Array(2 ** 20)), 'BROKEN_IMAGE'],
  ['an unknown filter', pngOf(1, 1, 8, 0, Uint8Array.of(5, 0)), 'BROKEN_IMAGE'],
  ['an unknown depth', pngOf(1, 1, 3, 0, Uint8Array.of(0, 0)), 'BROKEN_IMAGE'],
  ['too many pixels', pngOf(2 ** 15, 2 ** 15, 8, 0, Uint8Array.of(0)), 'TOO_MANY_PIXELS'],
])('refuses a PNG with %s', (_, png, code) => {
  expect(() => decodePngValues(png)).toThrow(expect.objectContaining({ code, kind: 'data' }));
});
