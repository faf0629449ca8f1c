import { readFileSync } from 'node:fs';
import { decode, decodeIndexMap, encodeImage, inspectImage, readPicture, sampleFromBytes } from '@maskline/pixels';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { decodeFile, fixture, pillow, summarize } from './decode-support.js';

const picture = (width: number, height: number, data: ArrayLike<number>) =>
  ({ kind: 'raw', width, height, data: Uint8Array.from(data) }) as const;

describe('formats', () => {
  test.each(Object.keys(pillow.pixels))('%s equals Pillow', async (name) => {
    const decoded = await decodeFile(fixture(name));
    expect(summarize(decoded)).toEqual(pillow.pixels[name]);
    expect(decoded.toPicture).toEqual([1, 0, 0, 0, 1, 0]);
  });

  test('content may be a view into a larger buffer', async () => {
    const bytes = readFileSync(fixture('baseline-420.jpg'));
    const view = Uint8Array.from([1, 2, 3, ...bytes, 4]).subarray(3, -1);
    expect(summarize(await decodeFile(view))).toEqual(pillow.pixels['baseline-420.jpg']);
  });

  test('stray bytes between JPEG segments are passed over', async () => {
    const bytes = readFileSync(fixture('baseline-420.jpg'));
    const at = bytes.indexOf(Buffer.from([0xff, 0xdb]));
    const stray = Buffer.concat([bytes.subarray(0, at), Buffer.from([0, 7, 0xff, 0, 9]), bytes.subarray(at)]);
    expect(summarize(await decodeFile(stray))).toEqual(pillow.pixels['baseline-420.jpg']);
  });

  test('a long BMP header may leave its masks empty', async () => {
    const bytes = readFileSync(fixture('long-header.bmp'));
    expect(bytes.readUInt32LE(14)).toBeGreaterThan(40);
    bytes.fill(0, 30, 34).fill(0, 54, 70);
    expect(summarize(await decodeFile(bytes))).toEqual(pillow.pixels['long-header.bmp']);
  });

  test('lossless AVIF gives back its pixels', async () => {
    const { data, ...size } = await decodeFile(fixture('rgb.tif'));
    const avif = await sharp(data, { raw: { ...size, channels: 3 } })
      .avif({ lossless: true, effort: 0 })
      .toBuffer();
    expect(summarize(await decodeFile(avif))).toEqual(pillow.pixels['rgb.tif']);
  });

  test.each([
    ['png-named.jpg', { width: 21, height: 13, orientation: 1, format: 'png', bitDepth: 8 }],
    ['exif-6.jpg', { width: 40, height: 20, orientation: 6, format: 'jpeg', bitDepth: 8 }],
    ['exif-6.webp', { width: 40, height: 20, orientation: 6, format: 'webp', bitDepth: 8 }],
    ['sixteen-grey.tif', { width: 8, height: 1, orientation: 1, format: 'tiff', bitDepth: 16 }],
    ['rgb.bmp', { width: 21, height: 13, orientation: 1, format: 'bmp', bitDepth: 8 }],
  ])('inspectImage reads the header of %s', async (name, info) => {
    expect(await inspectImage(fixture(name))).toEqual(info);
  });

  test('raw pixels come back as they are', async () => {
    const raw = picture(1, 1, [1, 2, 3]);
    expect((await decode(raw, { shrink: 8 })).data).toBe(raw.data);
  });
});

describe.each(['sixteen-grey.png', 'sixteen-grey.tif'])('%s', (name) => {
  const reds = ({ data }: { data: Uint8Array }) => [...data].filter((_, i) => i % 3 === 0);

  test('gives the high byte, with a warning', async () => {
    const decoded = await decodeFile(fixture(name));
    expect(reds(decoded)).toEqual([0, 0, 1, 8, 15, 16, 156, 255]);
    expect(decoded.warnings).toEqual([{ code: 'SIXTEEN_BIT_IMAGE', message: expect.stringContaining('whiteLevel') }]);
  });

  test('is scaled to a white level, without one', async () => {
    const decoded = await decodeFile(fixture(name), { whiteLevel: 4095 });
    expect(reds(decoded)).toEqual([0, 16, 16, 128, 255, 255, 255, 255]);
    expect(decoded.warnings).toEqual([]);
  });
});

describe('decodeIndexMap', () => {
  test.each(Object.keys(pillow.indices))('reads the stored values of %s', async (name) => {
    expect(summarize(await decodeIndexMap(fixture(name)))).toEqual(pillow.indices[name]);
  });

  test('keeps 16-bit values', async () => {
    const { data } = await decodeIndexMap(fixture('sixteen-grey.png'));
    expect([...data]).toEqual([0, 255, 256, 2048, 4095, 4096, 40000, 65535]);
  });

  test.each(['alpha.png', 'baseline-grey.jpg'])('refuses %s', async (name) => {
    await expect(decodeIndexMap(fixture(name))).rejects.toMatchObject({
      code: 'NOT_AN_INDEX_MAP',
      file: fixture(name),
    });
  });
});

describe('encodeImage', () => {
  const raw = picture(2, 1, [10, 20, 30, 40, 50, 60]);

  test('PNG keeps every value', async () => {
    expect((await decodeFile(await encodeImage(raw, { format: 'png' }))).data).toEqual(raw.data);
  });

  test('JPEG keeps values closely at full quality', async () => {
    const bytes = await encodeImage(raw, { format: 'jpeg', quality: 100 });
    expect((await inspectImage(bytes)).format).toBe('jpeg');
    const { data } = await decodeFile(bytes);
    expect(Math.max(...data.map((level, i) => Math.abs(level - raw.data[i])))).toBeLessThanOrEqual(2);
  });

  test('draws an overlay', async () => {
    const overlaySvg = '<svg width="2" height="1"><rect x="1" width="1" height="1" fill="#f00"/></svg>';
    const { data } = await decodeFile(await encodeImage(raw, { format: 'png', overlaySvg }));
    expect([...data]).toEqual([10, 20, 30, 255, 0, 0]);
  });
});

describe('sampleFromBytes', () => {
  test('makes an upright sample with its instances', async () => {
    const instances = [{ box: [1, 2, 15, 35], label: 3 }] as const;
    const sample = await sampleFromBytes(readFileSync(fixture('exif-6.jpg')), { imageId: 'a', instances });
    expect(sample).toMatchObject({ width: 20, height: 40, source: { imageId: 'a' }, instances });
  });

  test('names the file and the id in an error', async () => {
    const failure = sampleFromBytes(Buffer.from('no image'), { imageId: 7, file: 'upload.jpg' });
    await expect(failure).rejects.toThrow(/upload\.jpg, image 7/);
  });
});

test.each([
  ['BAD_OPTION', () => readPicture(fixture('rgb.bmp'), { exif: 'yes' as never })],
  ['BAD_OPTION', () => readPicture(fixture('rgb.bmp'), { whiteLevel: 0 })],
  ['BAD_OPTION', () => inspectImage(new ArrayBuffer(4) as never)],
  ['BAD_OPTION', () => decode(picture(1, 1, [0, 0, 0]), { shrink: 3 as never })],
  ['BAD_OPTION', () => encodeImage(picture(2, 2, [0, 0, 0]), { format: 'png' })],
  ['UNKNOWN_OPTION', () => sampleFromBytes(new Uint8Array(), { id: 1 } as never)],
])('a wrong call gives %s (%#)', async (code, call) => {
  await expect(call()).rejects.toMatchObject({ code, kind: 'usage' });
});
