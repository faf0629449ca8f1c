import type { Size } from '@maskline/core';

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
  /** For a TIFF: whether it is stored in tiles, and not in strips. */
  readonly isTiled?: boolean;
}
