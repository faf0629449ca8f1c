import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeImage, inspectImage } from '@maskline/pixels';
import sharp from 'sharp';
import { expect, it } from 'vitest';
import { decodeFile, scratchFolder, summarize } from './decode-support.js';
import { noise } from './render-support.js';

const IEND_BYTES = 12;

function chunksOf(png: Buffer): Buffer[] {
  const chunks = [];
  for (let at = 8; at < png.length; at += chunks.at(-1).length) {
    chunks.push(png.subarray(at, at + 12 + png.readUInt32BE(at)));
  }
  return chunks;
}

// The larger one is longer than what is read from either end for a header.
it.each([
  [5, 3, 6],
  [5, 3, 2],
  [300, 240, 8],
])('turns a PNG of %i x %i whose EXIF orientation %i follows its pixels', async (width, height, orientation) => {
  const picture = noise(width, height);
  const plain = await encodeImage(picture, { format: 'png' });
  const before = await sharp(plain).withMetadata({ orientation }).png().toBuffer();
  const exif = chunksOf(before).find((chunk) => chunk.toString('latin1', 4, 8) === 'eXIf')!;
  const file = join(scratchFolder(), 'late.png');
  writeFileSync(file, Buffer.concat([plain.subarray(0, -IEND_BYTES), exif, plain.subarray(-IEND_BYTES)]));

  const { data, info } = await sharp(before).autoOrient().raw().toBuffer({ resolveWithObject: true });
  expect(await inspectImage(file)).toMatchObject({ width, height, orientation });
  expect(summarize(await decodeFile(file))).toEqual(summarize({ ...info, data }));
});

it('does not take pixels that spell an EXIF chunk for one', async () => {
  const data = Buffer.from(
    '\0\0\0\x1aeXIfMM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0\0\0\0\0\0',
    'latin1',
  );
  const raw = { width: data.length / 3, height: 1, channels: 3 } as const;
  const png = await sharp(data, { raw }).png({ compressionLevel: 0 }).toBuffer();
  expect(png.includes('eXIf')).toBe(true);
  expect((await inspectImage(png)).orientation).toBe(1);
});

it.each([
  ['ZSTD', 50_000],
  ['LZMA', 34_925],
  ['JPEG 2000', 34_712],
])('calls a TIFF in %s unsupported, not damaged', async (_, scheme) => {
  const { data, ...size } = noise(8, 8);
  const tiff = await sharp(data, { raw: { ...size, channels: 3 } })
    .tiff({ compression: 'none' })
    .toBuffer();
  const compressionEntry = Buffer.from([3, 1, 3, 0, 1, 0, 0, 0, 1, 0]);
  tiff.writeUInt16LE(scheme, tiff.indexOf(compressionEntry) + 8);
  const message = expect.stringMatching(/cannot decode this TIFF .*convert it to PNG/);
  await expect(decodeFile(tiff)).rejects.toMatchObject({ code: 'UNSUPPORTED_IMAGE', kind: 'data', message });
});
