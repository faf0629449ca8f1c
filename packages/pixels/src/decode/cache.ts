import { type EncodedPicture, expectBetween } from '@maskline/core';
import type { Decoded, Shrink } from './decoded.js';
import { isRegion } from './region.js';

/** Decoded pixels of files, for `decode`. A file that changes while it is in the cache is not read again. */
export interface DecodeCache {
  /** The size of the pixels held. */
  readonly bytes: number;
  get(key: string): Decoded | undefined;
  /** Keeps the pixels if they fit. */
  offer(key: string, decoded: Decoded): void;
}

/**
 * Makes a cache that fills up to `maxBytes` and then keeps what it has. An epoch reads every image once,
 * so evicting would throw out images before their next use.
 */
export function createDecodeCache(maxBytes: number): DecodeCache {
  expectBetween('createDecodeCache', 'maxBytes', maxBytes, 0, Infinity);
  const entries = new Map<string, Decoded>();
  let bytes = 0;
  return {
    get bytes() {
      return bytes;
    },
    get: (key) => entries.get(key),
    offer(key, decoded) {
      if (entries.has(key) || bytes + decoded.data.length > maxBytes) return;
      entries.set(key, decoded);
      bytes += decoded.data.length;
    },
  };
}

/** Undefined for a picture that has no path, and for a region, which is as quickly read again. */
export function cacheKey(picture: EncodedPicture, shrink: Shrink): string | undefined {
  const { file, width, height, exif = 'auto', whiteLevel } = picture;
  return typeof file === 'string' && !isRegion(picture)
    ? [width, height, exif, whiteLevel, shrink, file].join(' ')
    : undefined;
}
