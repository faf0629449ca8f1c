import { MAX_DESCRIBED_PIXELS } from '@maskline/core/plugin';
import { signatureOf } from '../bytes.js';
import type { Codecs } from '../platform.js';
import { retrying } from '../system-faults.js';
import { isBmp, readBmpHeader } from './bmp.js';
import { orientationAfterPixels, PNG_END_BYTES } from './exif.js';
import { brokenImage, checkPixelLimit, unsupportedImage } from './image-errors.js';
import type { Header } from './image-info.js';
import { readJpegHeader } from './jpeg/jpeg-header.js';
import { isJpeg } from './jpeg/segments.js';
import { otherFormatOf } from './other-formats.js';
import { readPlainPngHeader } from './png/png-header.js';
import type { FileReader } from './read-file.js';
import { inContent, inFile, isTiff, LEAST_PIXELS_BY_REGION, tiledPixels } from './tiled-tiff.js';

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
  if (format === 'tiff') return { ...header, isTiled: (await tiledPixels(inContent(bytes))) > 0 };
  return mayTurnLater(header) ? { ...header, orientation: orientationAfterPixels(bytes) } : header;
}

async function parseHeader(codecs: Codecs, bytes: Uint8Array): Promise<Header> {
  if (bytes.length === 0) throw brokenImage('image', 'the file is empty');
  if (isBmp(bytes)) return readBmpHeader(bytes);
  if (!isJpeg(bytes)) return readPlainPngHeader(bytes) ?? codecs.readHeader(bytes, otherFormatOf(bytes));
  const header = readJpegHeader(bytes);
  if (!header) throw brokenImage('jpeg', 'its header is incomplete');
  return header;
}

/** Undefined unless the file is a TIFF that is read by region. */
export async function readTiledHeader(
  codecs: Codecs,
  files: FileReader,
  file: string | Uint8Array,
): Promise<Header | undefined> {
  const pixels = await tiledPixels(typeof file === 'string' ? inFile(files, file) : inContent(file));
  if (pixels <= LEAST_PIXELS_BY_REGION) return undefined;
  const header = await retrying(() => codecs.readHeader(file, 'tiff'));
  checkPixelLimit(header, MAX_DESCRIBED_PIXELS);
  return { ...header, isTiled: true };
}

/** Reads only the ends of a file where that is enough. TIFF and WebP may keep their header anywhere. */
export async function readFileHeader(codecs: Codecs, files: FileReader, file: string | Uint8Array): Promise<Header> {
  let isWhole = false;
  let mayBeTiled = typeof file !== 'string' && isTiff(file);
  const fromStart = async (start: Uint8Array): Promise<Header | undefined> => {
    isWhole = start.length < START_BYTES;
    mayBeTiled = isTiff(start);
    return isJpeg(start) || isPng(start) || isBmp(start) ? readHeader(codecs, start).catch(() => undefined) : undefined;
  };
  const header =
    typeof file === 'string' &&
    (await files.withContent(file, fromStart, { part: { end: 'first', bytes: START_BYTES } }));
  const tiled = mayBeTiled && (await readTiledHeader(codecs, files, file));
  if (tiled) return tiled;
  if (!header) return files.withContent(file, (bytes) => readHeader(codecs, bytes));
  if (isWhole || !mayTurnLater(header)) return header;
  const orientation = await files.withContent(file, orientationAfterPixels, {
    part: { end: 'last', bytes: PNG_END_BYTES },
  });
  return { ...header, orientation };
}
