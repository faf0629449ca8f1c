import { bigEndian, signatureOf } from '../../bytes.js';
import { EXIF_PREFIX, readOrientation } from '../exif.js';
import type { Header } from '../image-info.js';
import { isFrame, Marker, readSegments, type Segment } from './segments.js';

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

export const isExif = ({ marker, body }: Segment): boolean =>
  marker === Marker.exif && signatureOf(body, EXIF_PREFIX.length) === EXIF_PREFIX;
