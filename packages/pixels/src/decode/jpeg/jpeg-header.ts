import { bigEndian, littleEndian, signatureOf } from '../../bytes.js';
import type { Header } from '../image-info.js';
import { isFrame, Marker, readSegments, type Segment } from './segments.js';

const EXIF_PREFIX = 'Exif\0\0';
const ORIENTATION_TAG = 0x112;
const LONG_TYPE = 4;
const ENTRY_BYTES = 12;

/** Undefined if the bytes hold no whole header. Asking the platform would cost a good part of a decode. */
export function readJpegHeader(bytes: Uint8Array): Header | undefined {
  const segments = readSegments(bytes) ?? [];
  const frame = segments.find(({ marker }) => isFrame(marker))?.body;
  if (!frame || frame.length < 6) return undefined;
  const exif = segments.find(isExif)?.body.subarray(EXIF_PREFIX.length);
  return {
    width: bigEndian(frame, 3, 2),
    height: bigEndian(frame, 1, 2),
    orientation: exif ? readOrientation(exif) : 1,
    format: 'jpeg',
    bitDepth: frame[0],
    cmyk: frame[5] === 4,
  };
}

const isExif = ({ marker, body }: Segment): boolean =>
  marker === Marker.exif && signatureOf(body, EXIF_PREFIX.length) === EXIF_PREFIX;

/** Looks in the first directory of the TIFF structure that EXIF is. Damaged EXIF counts as upright. */
function readOrientation(tiff: Uint8Array): number {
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
