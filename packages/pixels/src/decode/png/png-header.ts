import { bigEndian, signatureOf } from '../../bytes.js';
import type { Header } from '../image-info.js';

/** The signature, and the length and type of the first chunk. */
const START = '\x89PNG\r\n\x1a\n\0\0\0\rIHDR';
const FIRST_CHUNK = 8;
/** Grey, RGB, and each with alpha. */
const COLOR_TYPES = [0, 2, 4, 6];
/** Chunks that say nothing of the size, the depth or the orientation. */
const IDLE_CHUNKS = ['pHYs', 'sRGB', 'gAMA', 'cHRM', 'tIME', 'bKGD', 'sBIT', 'tEXt'];

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
  return byte;
});

const crcOf = (bytes: Uint8Array): number =>
  ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), -1) >>> 0;

/** Undefined for a PNG that is damaged or has anything unusual before its pixels. The platform takes far longer. */
export function readPlainPngHeader(bytes: Uint8Array): Header | undefined {
  if (signatureOf(bytes, START.length) !== START) return undefined;
  const [width, height] = [bigEndian(bytes, 16, 4), bigEndian(bytes, 20, 4)];
  const [bitDepth, colorType, compression, filter, interlace] = bytes.subarray(24, 29);
  const isPlain = (bitDepth === 8 || bitDepth === 16) && COLOR_TYPES.includes(colorType) && interlace <= 1;
  if (!isPlain || compression !== 0 || filter !== 0) return undefined;
  for (let at = FIRST_CHUNK; at + 8 <= bytes.length;) {
    const type = signatureOf(bytes.subarray(at + 4), 4);
    if (type === 'IDAT') return { width, height, orientation: 1, format: 'png', bitDepth, cmyk: false };
    if (at > FIRST_CHUNK && !IDLE_CHUNKS.includes(type)) return undefined;
    const end = at + 8 + bigEndian(bytes, at, 4);
    if (crcOf(bytes.subarray(at + 4, end)) !== bigEndian(bytes, end, 4)) return undefined;
    at = end + 4;
  }
  return undefined;
}
