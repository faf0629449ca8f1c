import type { EncodedPicture } from '@maskline/core';
import type { Warning } from './decoded.js';
import { chooseOrientation } from './exif-policy.js';
import type { ImageInfo } from './image-info.js';

export interface DecodePlan {
  readonly orientation: number;
  readonly warnings: readonly Warning[];
}

const SIXTEEN_BIT: Warning = {
  code: 'SIXTEEN_BIT_IMAGE',
  message: 'a 16-bit image was cut to its high byte; if it comes out dark, set `whiteLevel` (4095 for 12-bit data)',
};

/** Everything that a header settles, so that checking a file and decoding it agree. */
export function planDecode(stored: ImageInfo, picture: EncodedPicture): DecodePlan {
  const { orientation, warning } = chooseOrientation(stored, picture, picture.exif ?? 'auto');
  const warnings = warning ? [warning] : [];
  if (stored.bitDepth === 16 && picture.whiteLevel === undefined) warnings.push(SIXTEEN_BIT);
  return { orientation, warnings };
}
