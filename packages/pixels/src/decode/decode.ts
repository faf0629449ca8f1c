import { expectNoOtherOptions, expectOneOf, type Picture } from '@maskline/core';
import { thread } from '../this-thread.js';
import type { DecodeCache } from './cache.js';
import { type Decoded, rawPixels, type Shrink } from './decoded.js';

export interface DecodeOptions {
  /** Allows a JPEG to be decoded this many times smaller. A hint: `toPicture` says what was done. Default 1. */
  readonly shrink?: Shrink;
  readonly cache?: DecodeCache;
}

/** Decodes to 8-bit RGB. The result lives as long as the picture object, so layers and views share one decode. */
export async function decode(
  picture: Picture,
  { shrink = 1, cache, ...unknown }: DecodeOptions = {},
): Promise<Decoded> {
  expectNoOtherOptions('decode', unknown);
  expectOneOf('decode', 'shrink', shrink, [1, 2, 4, 8]);
  return picture.kind === 'raw' ? rawPixels(picture) : thread.decodes.keep({ picture, shrink }, cache);
}
