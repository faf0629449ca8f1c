import { expectInteger, expectNoOtherOptions, expectOneOf, type RawPicture } from '@maskline/core';
import { expectRgb } from '../expect-rgb.js';
import { retrying } from '../system-faults.js';
import { thread } from '../this-thread.js';

export interface EncodeOptions {
  readonly format: 'png' | 'jpeg';
  /** For JPEG, from 1 to 100. Default 95. */
  readonly quality?: number;
  /** An SVG document, no larger than the picture, drawn over it from the top left. */
  readonly overlaySvg?: string;
}

/** Encodes 8-bit RGB as the content of an image file. */
export async function encodeImage(raw: RawPicture, options: EncodeOptions): Promise<Uint8Array> {
  const { format, quality = 95, overlaySvg, ...unknown } = options;
  expectNoOtherOptions('encodeImage', unknown);
  expectOneOf('encodeImage', 'format', format, ['png', 'jpeg']);
  expectInteger('encodeImage', 'quality', quality, 1, 100);
  expectRgb('encodeImage', raw);
  return retrying(() => thread.platform.codecs.encode(raw, { format, quality, overlaySvg }));
}
