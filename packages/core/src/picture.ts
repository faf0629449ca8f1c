import type { Size } from './geometry.js';

/**
 * What to do with an EXIF orientation. `auto` turns the image upright, unless the declared size
 * shows that the labels were drawn on it as stored.
 */
export type ExifPolicy = 'auto' | 'apply' | 'ignore';

/** An image file that is decoded only when its pixels are needed. Its size is the one that the labels refer to. */
export interface EncodedPicture extends Size {
  readonly kind: 'encoded';
  /** A path, or the file's content. */
  readonly file: string | Uint8Array;
  /** Default `auto`. */
  readonly exif?: ExifPolicy;
  /** The 16-bit value that becomes 255, such as 4095 for 12-bit data. By default the high byte is taken. */
  readonly whiteLevel?: number;
}

/** 8-bit RGB, row by row, with no gaps. */
export interface RawPicture extends Size {
  readonly kind: 'raw';
  readonly data: Uint8Array;
}

/** Layers and views that hold the same picture object share one decode. */
export type Picture = EncodedPicture | RawPicture;
