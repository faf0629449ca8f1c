import { bigEndian, littleEndian, signatureOf } from '../bytes.js';
import { EXIF_PREFIX } from '../decode/exif.js';
import type { ImageFormat } from '../decode/image-info.js';
import { isExif } from '../decode/jpeg/jpeg-header.js';
import { readSegments } from '../decode/jpeg/segments.js';

/** Views of a file's EXIF, from its TIFF structure on. */
export function exifPlaces(bytes: Uint8Array, format: ImageFormat): Uint8Array[] {
  return bodiesOf(bytes, format).map((body) =>
    signatureOf(body, EXIF_PREFIX.length) === EXIF_PREFIX ? body.subarray(EXIF_PREFIX.length) : body,
  );
}

function bodiesOf(bytes: Uint8Array, format: ImageFormat): Uint8Array[] {
  if (format === 'jpeg') return (readSegments(bytes) ?? []).filter(isExif).map(({ body }) => body);
  if (format !== 'png' && format !== 'webp') return [];
  const isPng = format === 'png';
  const bodies: Uint8Array[] = [];
  // Both have chunks that start with a type and a length, in either order. PNG adds a checksum, and WebP pads to even.
  for (let at = isPng ? 8 : 12; at + 8 <= bytes.length;) {
    const length = isPng ? bigEndian(bytes, at, 4) : littleEndian(bytes, at + 4, 4);
    const type = signatureOf(bytes.subarray(isPng ? at + 4 : at), 4);
    if (type === (isPng ? 'eXIf' : 'EXIF')) bodies.push(bytes.subarray(at + 8, at + 8 + length));
    at += 8 + length + (isPng ? 4 : length % 2);
  }
  return bodies;
}
