import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode, decodeIndexMap, inspectImage } from '@maskline/pixels';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decodeFile, fixture, pillow, scratchFolder, summarize } from './decode-support.js';

function saved(content: Uint8Array | string) {
  const file = join(scratchFolder(), 'image.jpg');
  writeFileSync(file, content);
  return file;
}

const FORMATS = ['baseline-444.jpg', 'progressive.jpg', 'alpha.png', 'rgb.webp', 'rgb.tif', 'rgb.bmp', 'rgb.gif'];

test.each(FORMATS)('%s cut off is an error that names the file', async (name) => {
  const bytes = readFileSync(fixture(name));
  for (const share of [0.05, 0.5, 0.9]) {
    const file = saved(bytes.subarray(0, bytes.length * share));
    for (const shrink of [1, 8]) {
      const failure = decodeFile(file, {}, { shrink });
      await expect(failure).rejects.toMatchObject({ code: 'BROKEN_IMAGE', kind: 'data', file });
    }
  }
});

test('a cut index map is an error', async () => {
  const file = saved(readFileSync(fixture('indices-8.png')).subarray(0, -30));
  await expect(decodeIndexMap(file)).rejects.toMatchObject({ code: 'BROKEN_IMAGE', file });
});

test.each([
  ['', 'BROKEN_IMAGE', 'empty'],
  ['<!DOCTYPE html><title>404</title>', 'UNSUPPORTED_IMAGE', '<!DOCTYPE html>'],
  ['<svg width="1" height="1"/>', 'UNSUPPORTED_IMAGE', '<svg'],
  ['version https://git-lfs.github.com/spec/v1\n', 'UNSUPPORTED_IMAGE', 'git lfs pull'],
  ['\0\0\0\x18ftypheic\0\0\0\0mif1heic', 'UNSUPPORTED_IMAGE', 'HEIC'],
])('a file that holds %j is refused with the cause', async (content, code, cause) => {
  const file = saved(content);
  await expect(inspectImage(file)).rejects.toMatchObject({ code, file, message: expect.stringContaining(cause) });
});

test('a missing file is an error, which is not remembered', async () => {
  const file = join(scratchFolder(), 'late.bmp');
  const picture = { kind: 'encoded', file, width: 21, height: 13 } as const;
  await expect(inspectImage(file)).rejects.toMatchObject({ code: 'MISSING_IMAGE', kind: 'data', file });
  await expect(decode(picture)).rejects.toMatchObject({ code: 'MISSING_IMAGE', kind: 'data', file });
  writeFileSync(file, readFileSync(fixture('rgb.bmp')));
  expect(summarize(await decode(picture))).toEqual(pillow.pixels['rgb.bmp']);
});

test('a folder is not an image', async () => {
  const file = scratchFolder();
  await expect(inspectImage(file)).rejects.toMatchObject({ code: 'UNREADABLE_IMAGE', file });
});

test('a header of 60,000 x 60,000 is refused with the limit', async () => {
  const jpeg = readFileSync(fixture('baseline-444.jpg'));
  const frame = jpeg.indexOf(Buffer.from([0xff, 0xc0]));
  for (const at of [frame + 5, frame + 7]) jpeg.writeUInt16BE(60_000, at);
  const bmp = readFileSync(fixture('rgb.bmp'));
  for (const at of [18, 22]) bmp.writeInt32LE(60_000, at);
  const tiff = readFileSync(fixture('rgb.tif'));
  for (const at of [18, 30]) tiff.writeUInt32LE(60_000, at);

  for (const file of [jpeg, bmp, tiff]) {
    await expect(decode({ kind: 'encoded', file, width: 1, height: 1 })).rejects.toMatchObject({
      code: 'TOO_MANY_PIXELS',
      message: expect.stringMatching(/60000x60000.*268435456.*tiles/),
    });
  }
});

test('floating-point samples are refused, since their range is unknown', async () => {
  const tiff = await sharp(fixture('rgb.tif')).toColourspace('scrgb').tiff({ compression: 'none' }).toBuffer();
  await expect(inspectImage(tiff)).rejects.toMatchObject({ code: 'UNSUPPORTED_IMAGE' });
});

test('a header that runs past the first read is still found', async () => {
  const bytes = readFileSync(fixture('exif-6.jpg'));
  const comment = Buffer.concat([Buffer.from([0xff, 0xfe, 0xff, 0xff]), Buffer.alloc(0xffff - 2)]);
  const file = saved(Buffer.concat([bytes.subarray(0, 2), comment, comment, bytes.subarray(2)]));
  expect(summarize(await decodeFile(file))).toEqual(pillow.pixels['exif-6.jpg']);
});

test.each([...FORMATS, 'grey.bmp'])('a damaged header in %s gives pixels or a data error', async (name) => {
  const { width, height } = pillow.pixels[name];
  const edits = fc.array(fc.tuple(fc.nat(200), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(edits, async (changes) => {
    const file = readFileSync(fixture(name));
    for (const [at, value] of changes) file[at] = value;
    await decode({ kind: 'encoded', file, width, height }).then(
      ({ data }) => expect(data).toHaveLength(width * height * 3),
      (error) => expect(error).toMatchObject({ name: 'MasklineError', kind: 'data' }),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
