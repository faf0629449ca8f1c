import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
import { decodeBaseline } from './baseline-support.js';
import { decodeFile, scratchFolder, summarize } from './decode-support.js';

function imagesUnder(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => /\.(jpe?g|mpo|png|webp|tiff?|bmp)$/i.test(name)).map((name) => join(folder, name));
}

async function expectPillowsPixels(requests: { path: string; shrink?: number }[]) {
  const expected = runPeer('decode_reference.py', requests);
  for (const [i, { path, shrink }] of requests.entries()) {
    expect(summarize(await decodeFile(path, {}, { shrink })), `${path} by ${shrink ?? 1}`).toEqual(expected[i]);
  }
}

describeShared('real images equal Pillow’s byte for byte', () => {
  test.each([
    ['coco', 128],
    ['images', 33],
    ['exports', 5],
  ])('%s', async (folder, atLeast) => {
    const paths = imagesUnder(sharedPath(folder));
    expect(paths.length).toBeGreaterThanOrEqual(atLeast);
    await expectPillowsPixels(paths.map((path) => ({ path })));
  });

  test('reduced', async () => {
    const paths = [...imagesUnder(sharedPath('coco')), ...imagesUnder(sharedPath('images', 'exif'))];
    await expectPillowsPixels(paths.map((path, i) => ({ path, shrink: 2 << (i % 3) })));
  });

  test('a run-length BMP that is cut off is an error', async () => {
    const bytes = readFileSync(sharedPath('images', 'bmp', 'rle8.bmp'));
    await expect(decodeFile(bytes.subarray(0, bytes.length / 2))).rejects.toMatchObject({ code: 'BROKEN_IMAGE' });
  });
});

test('the baseline decoder equals Pillow for every layout and quality, at full and reduced size', () => {
  const paths: string[] = runPeer('jpeg_variants.py', { folder: scratchFolder(), count: 500 });
  const decodes = paths.flatMap((path) => {
    const bytes = readFileSync(path);
    const full = decodeBaseline(bytes, 1)!;
    // Pillow cannot be asked to reduce a side to less than a pixel, and narrow images are left to sharp.
    const shrinks = full.width >= 20 && full.height >= 8 ? ([2, 4, 8] as const) : [];
    return [full, ...shrinks.map((shrink) => decodeBaseline(bytes, shrink)!)].map((decoded) => ({ path, decoded }));
  });
  const requests = decodes.map(({ path, decoded }) => ({ path, shrink: decoded.shrink }));
  expect(decodes.map(({ decoded }) => summarize(decoded))).toEqual(runPeer('decode_reference.py', requests));
});
