// sharp's errors have no codes, only the words of libvips, its codecs and the system's loader.
import { decoderFailed, unsupportedImage } from '../decode/image-errors.js';
import type { ImageFormat } from '../decode/image-info.js';
import { codedFault } from '../system-faults.js';

const NO_DESCRIPTORS = /too many open files/i;
const NO_MEMORY =
  /out of memory|(insufficient|not enough) memory|(cannot|failed to|unable to) allocate|allocation (failed|error)|bad_alloc|no space for|failed to map segment|(creating|create) thread/i;

/** A sound file, stored in a way that this build of libvips lacks. */
const NO_CODEC: Partial<Record<ImageFormat, RegExp>> = {
  tiff: /[\w ]*(compression \w+ is not configured|decoding is not implemented|separate planes not supported)/,
  jpeg: /Unsupported JPEG process[\w :]*|[\w ]*(sampling not implemented|arithmetic coding is not \w+)/,
  avif: /[\w ]*(has not been built in|No decoding plugin)/,
};

const textOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The fault of the system that an error tells of, if any. */
export function faultInText(error: unknown): Error | undefined {
  if (NO_DESCRIPTORS.test(textOf(error))) return codedFault('EMFILE', error);
  return NO_MEMORY.test(textOf(error)) ? codedFault('ENOMEM', error) : undefined;
}

/**
 * Tells the file's faults from the system's. libvips shares one error text between threads, so work that ran out of
 * memory can fail with another's words, or none. A file is therefore blamed only when it fails twice.
 */
export async function blamingFile<T>(format: ImageFormat, work: () => Promise<T>): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await work();
    } catch (error) {
      const fault = faultInText(error);
      if (fault) throw fault;
      if (failures < 2) continue;
      const lacking = NO_CODEC[format]?.exec(textOf(error))?.[0].trim();
      if (!lacking) throw decoderFailed(format, error);
      throw unsupportedImage(`this ${format.toUpperCase()} (${lacking})`, error, 'PNG');
    }
  }
}
