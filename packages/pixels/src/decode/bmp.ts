import { littleEndian, signatureOf } from '../bytes.js';
import type { AllocatePixels } from '../memory/pixel-pool.js';
import type { Memory, Samples } from '../platform.js';
import type { Rgb } from './decoded.js';
import { brokenImage, unsupportedImage } from './image-errors.js';
import type { Header } from './image-info.js';

/** Offsets of header fields. */
const Field = { pixelStart: 10, infoSize: 14, width: 18, height: 22, bits: 28, compression: 30, pixelBytes: 34 };
const BASIC_INFO_SIZE = 40;
const MASKS = Field.infoSize + BASIC_INFO_SIZE;
const UNCOMPRESSED = 0;
const RUN_LENGTH = [1, 2];
const BIT_FIELDS = [3, 6];
const DEFAULT_MASKS: Record<number, number[]> = { 16: [0x7c00, 0x3e0, 0x1f], 32: [0xff0000, 0xff00, 0xff] };

export const isBmp = (bytes: Uint8Array): boolean => signatureOf(bytes, 2) === 'BM';

export function readBmpHeader(bytes: Uint8Array): Header {
  if (bytes.length < MASKS) throw brokenImage('bmp', 'its header is incomplete');
  if (littleEndian(bytes, Field.infoSize, 4) < BASIC_INFO_SIZE) throw unsupportedImage('an OS/2 BMP');
  const compression = littleEndian(bytes, Field.compression, 4);
  if (![UNCOMPRESSED, ...RUN_LENGTH, ...BIT_FIELDS].includes(compression)) {
    throw unsupportedImage(`a BMP with compression ${compression}`);
  }
  // A negative height means that rows run from the top.
  const [width, height] = [littleEndian(bytes, Field.width, 4) | 0, Math.abs(littleEndian(bytes, Field.height, 4) | 0)];
  return { width, height, orientation: 1, format: 'bmp', bitDepth: 8, cmyk: false };
}

export function decodeBmp(
  toRgba: (bytes: Uint8Array) => Samples,
  memory: Memory,
  bytes: Uint8Array,
  allocate: AllocatePixels,
): Rgb {
  // The library leaves the missing part of a run-length file blank.
  const end = littleEndian(bytes, Field.pixelStart, 4) + littleEndian(bytes, Field.pixelBytes, 4);
  if (RUN_LENGTH.includes(littleEndian(bytes, Field.compression, 4)) && end > bytes.length) {
    throw brokenImage('bmp', `it has ${bytes.length} of ${end} bytes`);
  }
  const { width, height, data: rgba } = toRgba(withMasks(bytes));
  const data = allocate(width * height * 3);
  for (let from = 0, to = 0; to < data.length; from += 4, to += 3) {
    data[to] = rgba[from];
    data[to + 1] = rgba[from + 1];
    data[to + 2] = rgba[from + 2];
  }
  memory.free(rgba.buffer);
  return { width, height, data };
}

/** Long headers have channel masks, which writers leave 0 for plain pixels. The library would still use them. */
function withMasks(bytes: Uint8Array): Uint8Array {
  const masks = DEFAULT_MASKS[littleEndian(bytes, Field.bits, 2)];
  const isLong = littleEndian(bytes, Field.infoSize, 4) > BASIC_INFO_SIZE;
  if (!masks || !isLong || littleEndian(bytes, Field.compression, 4) !== UNCOMPRESSED) return bytes;
  const copy = bytes.slice();
  const fields = new DataView(copy.buffer);
  masks.forEach((mask, channel) => fields.setUint32(MASKS + 4 * channel, mask, true));
  return copy;
}
