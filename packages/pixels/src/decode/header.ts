import type { Size } from '@maskline/core';
import { isBmp, readBmpHeader } from './bmp.js';
import { brokenImage, checkPixelLimit, unsupportedImage } from './image-errors.js';
import { readJpegHeader } from './jpeg/jpeg-header.js';
import { isJpeg } from './jpeg/segments.js';
import { readStart, withContent } from './read-file.js';
import { readSharpHeader } from './sharp-decoder.js';

export type ImageFormat = 'jpeg' | 'png' | 'webp' | 'tiff' | 'bmp' | 'gif' | 'avif';

/** What a header says. The size is as stored, before any EXIF orientation. */
export interface ImageInfo extends Size {
  /** EXIF's code from 1 to 8, where 1 is upright or absent. */
  readonly orientation: number;
  /** By content, whatever the file is called. */
  readonly format: ImageFormat;
  /** Bits a channel once decoded: 8 or 16. */
  readonly bitDepth: number;
}

export interface Header extends ImageInfo {
  readonly cmyk: boolean;
}

/** Holds nearly every header, EXIF thumbnail and colour profile included. */
const START_BYTES = 96 * 1024;

export const isPng = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 4) === '\x89PNG';

export async function readHeader(bytes: Buffer): Promise<Header> {
  const header = await parseHeader(bytes);
  const { width, height, format, bitDepth } = header;
  if (width < 1 || height < 1) throw brokenImage(format, `its header says ${width}x${height}`);
  if (format === 'jpeg' && bitDepth !== 8) throw unsupportedImage(`a ${bitDepth}-bit JPEG`);
  checkPixelLimit(header);
  return header;
}

async function parseHeader(bytes: Buffer): Promise<Header> {
  if (bytes.length === 0) throw brokenImage('image', 'the file is empty');
  if (isBmp(bytes)) return readBmpHeader(bytes);
  if (!isJpeg(bytes)) return readSharpHeader(bytes);
  const header = readJpegHeader(bytes);
  if (!header) throw brokenImage('jpeg', 'its header is incomplete');
  return header;
}

/** Reads only the start of a file where that is enough. TIFF and WebP may keep their header at the end. */
export async function readFileHeader(file: string | Uint8Array): Promise<Header> {
  if (typeof file === 'string') {
    const start = await readStart(file, START_BYTES);
    if (isJpeg(start) || isPng(start) || isBmp(start)) {
      const header = await readHeader(start).catch(() => undefined);
      if (header) return header;
    }
  }
  return withContent(file, readHeader);
}
