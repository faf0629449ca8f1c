import { readFileSync } from 'node:fs';
import { decode, readPicture } from '@maskline/pixels';
import { expect, test } from 'vitest';
import { decodeFile, fixture, pillow, summarize } from './decode-support.js';

// Every exif-N.jpg stores the same 40x20 pixels.
const STORED = { width: 40, height: 20 };
const TURNED = { width: 20, height: 40 };

test.each([
  ['exif-6.jpg', TURNED, 'auto', 'exif-6.jpg', []],
  ['exif-5.jpg', TURNED, 'auto', 'exif-5.jpg', []],
  ['exif-6.jpg', STORED, 'auto', 'exif-1.jpg', ['EXIF_NOT_APPLIED']],
  ['exif-2.jpg', STORED, 'auto', 'exif-2.jpg', ['EXIF_AMBIGUOUS']],
  ['exif-3.jpg', STORED, 'auto', 'exif-3.jpg', ['EXIF_AMBIGUOUS']],
  ['exif-6-square.jpg', { width: 20, height: 20 }, 'auto', 'exif-6-square.jpg', ['EXIF_AMBIGUOUS']],
  ['exif-1.jpg', STORED, 'auto', 'exif-1.jpg', []],
  ['exif-3.jpg', STORED, 'apply', 'exif-3.jpg', []],
  ['exif-3.jpg', STORED, 'ignore', 'exif-1.jpg', []],
  ['exif-6.jpg', undefined, 'ignore', 'exif-1.jpg', []],
] as const)('%s declared as %o under %s looks like %s, warning of %o', async (name, size, exif, looksLike, codes) => {
  const heard: object[] = [];
  const picture = await readPicture(fixture(name), {
    size,
    exif,
    warn: (code, message) => heard.push({ code, message }),
  });
  const decoded = await decode(picture);
  expect(summarize(decoded)).toEqual(pillow.pixels[looksLike]);
  expect(decoded.warnings).toEqual(
    codes.map((code) => ({ code, message: expect.stringContaining("`exif: 'ignore'`") })),
  );
  expect(heard).toEqual(decoded.warnings);
});

test.each([
  ['exif-1.jpg', TURNED, 'auto', /for 20x40, but the image is 40x20/],
  ['exif-6.jpg', { width: 21, height: 40 }, 'auto', /for 21x40, but the image is 20x40/],
  ['exif-6.jpg', STORED, 'apply', /for 40x20, but the image is 20x40.*`exif: 'auto'`/],
  ['exif-6.jpg', TURNED, 'ignore', /for 20x40, but the image is 40x20.*`exif: 'auto'`/],
] as const)('%s declared as %o under %s is refused', async (name, size, exif, message) => {
  const file = fixture(name);
  const error = {
    code: 'IMAGE_SIZE_MISMATCH',
    kind: 'data',
    file,
    expected: size,
    message: expect.stringMatching(message),
  };
  await expect(decode({ kind: 'encoded', file, exif, ...size })).rejects.toMatchObject(error);
  await expect(readPicture(file, { size, exif })).rejects.toMatchObject(error);
});

test('EXIF that points outside itself counts as upright', async () => {
  const bytes = readFileSync(fixture('exif-6.jpg'));
  bytes.writeUInt32BE(0xfffffff0, bytes.indexOf('Exif') + 10);
  expect(summarize(await decodeFile(bytes))).toEqual(pillow.pixels['exif-1.jpg']);
});
