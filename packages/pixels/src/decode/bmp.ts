import { MAX_PIXELS } from '@maskline/core';
import { decode as decodeBitmap } from 'bmp-ts';
import type { Rgb } from './decoded.js';
import type { Header } from './header.js';
import { brokenImage, decoderFailed, unsupportedImage } from './image-errors.js';

/** Offsets of header fields. */
const Field = { pixelStart: 10, infoSize: 14, width: 18, height: 22, bits: 28, compression: 30, pixelBytes: 34 };
const BASIC_INFO_SIZE = 40;
const MASKS = Field.infoSize + BASIC_INFO_SIZE;
const UNCOMPRESSED = 0;
const RUN_LENGTH = [1, 2];
const BIT_FIELDS = [3, 6];
const DEFAULT_MASKS: Record<number, number[]> = { 16: [0x7c00, 0x3e0, 0x1f], 32: [0xff0000, 0xff00, 0xff] };

export const isBmp = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 2) === 'BM';

export function readBmpHeader(bytes: Buffer): Header {
  if (bytes.length < MASKS) throw brokenImage('bmp', 'its header is incomplete');
  if (bytes.readUInt32LE(Field.infoSize) < BASIC_INFO_SIZE) throw unsupportedImage('an OS/2 BMP');
  const compression = bytes.readUInt32LE(Field.compression);
  if (![UNCOMPRESSED, ...RUN_LENGTH, ...BIT_FIELDS].includes(compression)) {
    throw unsupportedImage(`a BMP with compression ${compression}`);
  }
  // A negative height means that rows run from the top.
  const [width, height] = [bytes.readInt32LE(Field.width), Math.abs(bytes.readInt32LE(Field.height))];
  return { width, height, orientation: 1, format: 'bmp', bitDepth: 8, cmyk: false };
}

export function decodeBmp(bytes: Buffer): Rgb {
  // The library leaves the missing part of a run-length file blank.
  const end = bytes.readUInt32LE(Field.pixelStart) + bytes.readUInt32LE(Field.pixelBytes);
  if (RUN_LENGTH.includes(bytes.readUInt32LE(Field.compression)) && end > bytes.length) {
    throw brokenImage('bmp', `it has ${bytes.length} of ${end} bytes`);
  }
  const { width, height, data: rgba } = decodeToRgba(bytes);
  const data = new Uint8Array(width * height * 3);
  for (let from = 0, to = 0; to < data.length; from += 4, to += 3) {
    data[to] = rgba[from];
    data[to + 1] = rgba[from + 1];
    data[to + 2] = rgba[from + 2];
  }
  return { width, height, data };
}

function decodeToRgba(bytes: Buffer): Rgb {
  try {
    return decodeBitmap(withMasks(bytes), { toRGBA: true, maxResolutionInMP: MAX_PIXELS / 1e6 });
  } catch (error) {
    throw decoderFailed('bmp', error);
  }
}

/** Long headers have channel masks, which writers leave 0 for plain pixels. The library would still use them. */
function withMasks(bytes: Buffer): Buffer {
  const masks = DEFAULT_MASKS[bytes.readUInt16LE(Field.bits)];
  const isLong = bytes.readUInt32LE(Field.infoSize) > BASIC_INFO_SIZE;
  if (!masks || !isLong || bytes.readUInt32LE(Field.compression) !== UNCOMPRESSED) return bytes;
  const copy = Buffer.from(bytes);
  masks.forEach((mask, channel) => copy.writeUInt32LE(mask, MASKS + 4 * channel));
  return copy;
}
