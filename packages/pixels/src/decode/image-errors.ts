import { locateError, MasklineError, MAX_PIXELS, type Size } from '@maskline/core';
import { MAX_DESCRIBED_PIXELS } from '@maskline/core/plugin';
import { firstLineOf, isFailedAllocation } from '../system-faults.js';

export function brokenImage(format: string, detail: string, cause?: unknown): MasklineError {
  const reason = `the ${format.toUpperCase()} is cut off or damaged (${detail}); replace the file, or leave it out`;
  return new MasklineError('BROKEN_IMAGE', reason, { cause });
}

/** For what a decoding library throws. A lack of memory is not the file's fault, and stays as it is. */
export function decoderFailed(format: string, cause: unknown): unknown {
  return isFailedAllocation(cause) ? cause : brokenImage(format, firstLineOf(cause), cause);
}

const ANY_FORMAT = 'JPEG, PNG, WebP, TIFF, BMP, GIF or AVIF with up to 16 bits a channel';

export function unsupportedImage(actual: string, cause?: unknown, expected = ANY_FORMAT): MasklineError {
  const reason = `cannot decode ${actual}; convert it to ${expected}`;
  return new MasklineError('UNSUPPORTED_IMAGE', reason, { expected, actual, cause });
}

export function checkPixelLimit({ width, height }: Size, limit = MAX_PIXELS): void {
  if (width * height <= limit) return;
  const wayOut =
    width * height <= MAX_DESCRIBED_PIXELS
      ? 'a TIFF that is stored in tiles may be larger, if it is opened with `tiles`'
      : 'cut it into smaller files, and open those with `tiles`';
  const reason = `${width}x${height} is past the limit of ${limit} pixels; ${wayOut}`;
  throw new MasklineError('TOO_MANY_PIXELS', reason, { expected: limit, actual: { width, height } });
}

/** Names the file in the errors of some work. Content has no name: the caller may know one. */
export async function namingFile<T>(file: string | Uint8Array, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw locateError(error, { file: typeof file === 'string' ? file : undefined });
  }
}
