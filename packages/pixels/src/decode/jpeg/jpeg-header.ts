import type { Header } from '../header.js';
import { isFrame, Marker, readSegments, type Segment } from './segments.js';

const EXIF_PREFIX = 'Exif\0\0';
const ORIENTATION_TAG = 0x112;
const LONG_TYPE = 4;
const ENTRY_BYTES = 12;

/** Undefined if the bytes hold no whole header. Asking sharp would cost a good part of a decode. */
export function readJpegHeader(bytes: Buffer): Header | undefined {
  const segments = readSegments(bytes) ?? [];
  const frame = segments.find(({ marker }) => isFrame(marker))?.body;
  if (!frame || frame.length < 6) return undefined;
  const exif = segments.find(isExif)?.body.subarray(EXIF_PREFIX.length);
  return {
    width: frame.readUInt16BE(3),
    height: frame.readUInt16BE(1),
    orientation: exif ? readOrientation(exif) : 1,
    format: 'jpeg',
    bitDepth: frame[0],
    cmyk: frame[5] === 4,
  };
}

const isExif = ({ marker, body }: Segment): boolean =>
  marker === Marker.exif && body.toString('latin1', 0, EXIF_PREFIX.length) === EXIF_PREFIX;

/** Looks in the first directory of the TIFF structure that EXIF is. Damaged EXIF counts as upright. */
function readOrientation(tiff: Buffer): number {
  const littleEndian = tiff[0] === 0x49;
  const read = (at: number, length: number): number => {
    if (at + length > tiff.length) return 0;
    return littleEndian ? tiff.readUIntLE(at, length) : tiff.readUIntBE(at, length);
  };
  const directory = read(4, 4);
  for (let index = 0, entries = read(directory, 2); index < entries; index++) {
    const entry = directory + 2 + index * ENTRY_BYTES;
    if (read(entry, 2) !== ORIENTATION_TAG) continue;
    const orientation = read(entry + 8, read(entry + 2, 2) === LONG_TYPE ? 4 : 2);
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
  }
  return 1;
}
