import { signatureOf } from '../bytes.js';
import type { Codecs } from '../platform.js';
import { isBmp, readBmpHeader } from './bmp.js';
import { orientationAfterPixels, PNG_END_BYTES } from './exif.js';
import { brokenImage, checkPixelLimit, unsupportedImage } from './image-errors.js';
import type { Header } from './image-info.js';
import { readJpegHeader } from './jpeg/jpeg-header.js';
import { isJpeg } from './jpeg/segments.js';
import { otherFormatOf } from './other-formats.js';
import type { FileReader } from './read-file.js';

/** Holds nearly every header, EXIF thumbnail and colour profile included. */
const START_BYTES = 96 * 1024;

const isPng = (bytes: Uint8Array): boolean => signatureOf(bytes, 4) === '\x89PNG';

const mayTurnLater = ({ format, orientation }: Header): boolean => format === 'png' && orientation === 1;

export async function readHeader(codecs: Codecs, bytes: Uint8Array): Promise<Header> {
  const header = await parseHeader(codecs, bytes);
  const { width, height, format, bitDepth } = header;
  if (width < 1 || height < 1) throw brokenImage(format, `its header says ${width}x${height}`);
  if (format === 'jpeg' && bitDepth !== 8) throw unsupportedImage(`a ${bitDepth}-bit JPEG`);
  checkPixelLimit(header);
  return mayTurnLater(header) ? { ...header, orientation: orientationAfterPixels(bytes) } : header;
}

async function parseHeader(codecs: Codecs, bytes: Uint8Array): Promise<Header> {
  if (bytes.length === 0) throw brokenImage('image', 'the file is empty');
  if (isBmp(bytes)) return readBmpHeader(bytes);
  if (!isJpeg(bytes)) return codecs.readHeader(bytes, otherFormatOf(bytes));
  const header = readJpegHeader(bytes);
  if (!header) throw brokenImage('jpeg', 'its header is incomplete');
  return header;
}

/** Reads only the ends of a file where that is enough. TIFF and WebP may keep their header anywhere. */
export async function readFileHeader(codecs: Codecs, files: FileReader, file: string | Uint8Array): Promise<Header> {
  let isWhole = false;
  const fromStart = async (start: Uint8Array): Promise<Header | undefined> => {
    isWhole = start.length < START_BYTES;
    return isJpeg(start) || isPng(start) || isBmp(start) ? readHeader(codecs, start).catch(() => undefined) : undefined;
  };
  const header =
    typeof file === 'string' &&
    (await files.withContent(file, fromStart, { part: { end: 'first', bytes: START_BYTES } }));
  if (!header) return files.withContent(file, (bytes) => readHeader(codecs, bytes));
  if (isWhole || !mayTurnLater(header)) return header;
  const orientation = await files.withContent(file, orientationAfterPixels, {
    part: { end: 'last', bytes: PNG_END_BYTES },
  });
  return { ...header, orientation };
}
