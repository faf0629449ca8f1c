import { expectInteger, expectNoOtherOptions, expectOneOf, type RawPicture } from '@maskline/core';
import { expectRgb } from '../expect-rgb.js';
import type { Compression } from '../platform.js';
import { retrying } from '../system-faults.js';
import { thread } from '../this-thread.js';
import type { FilterOptions } from './window.js';

const STAGE = 'compressedCopy';

const LONGEST_SIDE = { jpeg: 65500, webp: 16383 };

/** The picture as it comes back from a lossy file, with colour stored at half resolution. */
export async function compressedCopy(
  picture: RawPicture,
  compression: Compression & FilterOptions,
): Promise<RawPicture> {
  const { format, quality, inPlace = false, ...unknown } = compression;
  expectNoOtherOptions(STAGE, unknown);
  expectOneOf(STAGE, 'format', format, Object.keys(LONGEST_SIDE));
  expectInteger(STAGE, 'quality', quality, 1, 100);
  expectOneOf(STAGE, 'inPlace', inPlace, [true, false]);
  expectRgb(STAGE, picture);
  const { width, height } = picture;
  expectInteger(STAGE, `the longer side of a ${format} image`, Math.max(width, height), 1, LONGEST_SIDE[format]);
  const { filters, codecs, memory } = thread.platform;
  const file = await retrying(() => filters.compress(picture, { format, quality }));
  const allocate = (byteLength: number): Uint8Array => (inPlace ? picture.data : memory.allocateForCaller(byteLength));
  const { data } = await retrying(
    async () => thread.jpeg.decode(file, 1, allocate) ?? codecs.decode(file, await codecs.readHeader(file, format)),
  );
  if (inPlace && data !== picture.data) picture.data.set(data);
  return { kind: 'raw', width, height, data: inPlace ? picture.data : data };
}
