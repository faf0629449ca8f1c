import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { readPlainPngHeader } from '../dist/decode/png/png-header.js';

const bytesOf = (name: string) => readFileSync(new URL(`./fixtures/decode/${name}.png`, import.meta.url));

test.each(['alpha', 'grey', 'grey-alpha', 'sixteen-grey', 'sixteen-rgba'])(
  "%s.png's header is sharp's",
  async (name) => {
    const { width, height, depth } = await sharp(bytesOf(name)).metadata();
    const bitDepth = depth === 'ushort' ? 16 : 8;
    expect(readPlainPngHeader(bytesOf(name))).toEqual({
      width,
      height,
      bitDepth,
      orientation: 1,
      format: 'png',
      cmyk: false,
    });
  },
);

test.each(['exif-6', 'icc', 'indices-8', 'one-bit'])('%s.png is left to sharp', (name) => {
  expect(readPlainPngHeader(bytesOf(name))).toBeUndefined();
});

test('a header with any byte changed, or cut anywhere, is left to sharp', () => {
  const bytes = bytesOf('alpha');
  for (let at = 0; at < 33; at++) {
    expect(readPlainPngHeader(bytes.map((byte, i) => (i === at ? byte ^ 1 : byte)))).toBeUndefined();
    expect(readPlainPngHeader(bytes.subarray(0, at))).toBeUndefined();
  }
});
