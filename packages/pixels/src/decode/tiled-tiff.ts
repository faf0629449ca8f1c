// Tells the files that are read by region. libvips does not say whether a TIFF is stored in tiles.
import { signatureOf } from '../bytes.js';
import type { FileReader } from './read-file.js';

/** A smaller image is decoded whole, also for tiles, which then share that decode. */
export const LEAST_PIXELS_BY_REGION = 2 ** 26;

const [IMAGE_WIDTH, IMAGE_LENGTH, TILE_WIDTH] = [256, 257, 322];
const [SHORT, LONG] = [3, 4];

/** Entries are sorted by tag, and few can come before those. */
const DIRECTORY_BYTES = 4096;

export const isTiff = (bytes: Uint8Array): boolean => /^(II[*+]\0|MM\0[*+])/.test(signatureOf(bytes, 4));

type ReadAt = (from: number, bytes: number) => Uint8Array | Promise<Uint8Array>;

export const inContent =
  (content: Uint8Array): ReadAt =>
  (from, bytes) =>
    content.subarray(from, from + bytes);

export const inFile =
  (files: FileReader, path: string): ReadAt =>
  (from, bytes) =>
    files.withContent(path, (content) => content.slice(), { part: { from, bytes } });

/** The pixels of a file's first page if that is a TIFF in tiles, and otherwise 0. */
export async function tiledPixels(readAt: ReadAt): Promise<number> {
  const start = await readAt(0, 16);
  if (start.length < 16 || !isTiff(start)) return 0;
  const isLittleEndian = start[0] === 0x49;
  const numberAt = (bytes: Uint8Array, at: number, size: number): number => {
    const digits = [...bytes.subarray(at, at + size)];
    return (isLittleEndian ? digits.reverse() : digits).reduce((sum, digit) => 256 * sum + digit, 0);
  };
  // BigTIFF has longer offsets and counts.
  const [offsetSize, countSize] = numberAt(start, 2, 2) === 43 ? [8, 8] : [4, 2];
  const offset = numberAt(start, offsetSize, offsetSize);
  if (!Number.isSafeInteger(offset)) return 0;

  const directory = await readAt(offset, DIRECTORY_BYTES);
  const entrySize = 4 + 2 * offsetSize;
  const end = Math.min(countSize + entrySize * numberAt(directory, 0, countSize), directory.length);
  const values = new Map<number, number>();
  for (let at = countSize; at + entrySize <= end; at += entrySize) {
    const type = numberAt(directory, at + 2, 2);
    const size = type === SHORT ? 2 : type === LONG ? 4 : offsetSize;
    values.set(numberAt(directory, at, 2), numberAt(directory, at + 4 + offsetSize, size));
  }
  const pixels = (values.get(IMAGE_WIDTH) ?? 0) * (values.get(IMAGE_LENGTH) ?? 0);
  return values.has(TILE_WIDTH) ? pixels : 0;
}
