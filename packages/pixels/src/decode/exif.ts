import { bigEndian, littleEndian, signatureOf } from '../bytes.js';

export const EXIF_PREFIX = 'Exif\0\0';
const ORIENTATION_TAG = 0x112;
const LONG_TYPE = 4;
const ENTRY_BYTES = 12;

/** How much of a PNG's end is searched for EXIF, which seldom passes JPEG's limit of 64 KiB. */
export const PNG_END_BYTES = 96 * 1024;

/** A PNG chunk's length, type and checksum. */
const CHUNK_FRAME_BYTES = 12;

/** Looks in the first directory of the TIFF structure that EXIF is. Damaged EXIF counts as upright. */
export function readOrientation(tiff: Uint8Array): number {
  const integerAt = tiff[0] === 0x49 ? littleEndian : bigEndian;
  const read = (at: number, length: number): number => (at + length > tiff.length ? 0 : integerAt(tiff, at, length));
  const directory = read(4, 4);
  for (let index = 0, entries = read(directory, 2); index < entries; index++) {
    const entry = directory + 2 + index * ENTRY_BYTES;
    if (read(entry, 2) !== ORIENTATION_TAG) continue;
    const orientation = read(entry + 8, read(entry + 2, 2) === LONG_TYPE ? 4 : 2);
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
  }
  return 1;
}

/** The orientation in an `eXIf` chunk that follows a PNG's pixels, where libvips does not look. The file's end will do. */
export function orientationAfterPixels(png: Uint8Array): number {
  const end = png.subarray(-PNG_END_BYTES);
  const typeAt = (chunk: number): string => signatureOf(end.subarray(chunk + 4), 4);
  const after = (chunk: number): number => chunk + CHUNK_FRAME_BYTES + bigEndian(end, chunk, 4);
  const [e, X] = [0x65, 0x58];
  for (let type = end.indexOf(e, 4); type >= 0; type = end.indexOf(e, type + 1)) {
    const chunk = type - 4;
    if (end[type + 1] !== X || typeAt(chunk) !== 'eXIf') continue;
    // Compressed pixels can hold the same letters, but no chunks lead from there to the last one.
    let next = after(chunk);
    while (next < end.length && typeAt(next) !== 'IEND') next = after(next);
    if (next >= end.length) continue;
    const exif = end.subarray(chunk + 8, after(chunk) - 4);
    return readOrientation(
      signatureOf(exif, EXIF_PREFIX.length) === EXIF_PREFIX ? exif.subarray(EXIF_PREFIX.length) : exif,
    );
  }
  return 1;
}
