import { expectInteger, expectNoOtherOptions, expectOneOf, type RawPicture } from '@maskline/core';
import { expectRgb } from '../expect-rgb.js';
import type { Compression } from '../platform.js';
import { retrying } from '../system-faults.js';
import { thread } from '../this-thread.js';

const STAGE = 'compressedCopy';

const LONGEST_SIDE = { jpeg: 65500, webp: 16383 };

/** The picture as it comes back from a lossy file, with colour stored at half resolution. */
export async function compressedCopy(picture: RawPicture, compression: Compression): Promise<RawPicture> {
  const { format, quality, ...unknown } = compression;
  expectNoOtherOptions(STAGE, unknown);
  expectOneOf(STAGE, 'format', format, Object.keys(LONGEST_SIDE));
  expectInteger(STAGE, 'quality', quality, 1, 100);
  expectRgb(STAGE, picture);
  const { width, height } = picture;
  expectInteger(STAGE, `the longer side of a ${format} image`, Math.max(width, height), 1, LONGEST_SIDE[format]);
  const { filters, codecs, memory } = thread.platform;
  const { data } = await retrying(async () => {
    const file = await filters.compress(picture, { format, quality });
    const baseline = thread.jpeg.decode(file, 1, (byteLength) => memory.allocateForCaller(byteLength));
    return baseline ?? codecs.decode(file, await codecs.readHeader(file, format));
  });
  return { kind: 'raw', width, height, data };
}
