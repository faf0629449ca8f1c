import { IDENTITY, type Matrix, type Size } from '@maskline/core';

/** How many times smaller, on each side, a JPEG may be decoded. */
export type Shrink = 1 | 2 | 4 | 8;

/** 8-bit RGB, row by row, with no gaps. */
export interface Rgb extends Size {
  readonly data: Uint8Array;
}

export interface Warning {
  readonly code: string;
  readonly message: string;
}

/** A picture's pixels, turned the way its labels see it. They are shared between callers: never write to them. */
export interface Decoded extends Rgb {
  /**
   * From these pixels to the picture's coordinates; the identity unless they are reduced.
   * Reduced pixels cover the whole picture, and may overhang it by less than one of themselves.
   */
  readonly toPicture: Matrix;
  readonly warnings: readonly Warning[];
}

/** The size of a picture's pixels, from what it declares. */
export const declaredBytes = ({ width, height }: Size, shrink: number): number =>
  3 * Math.ceil(width / shrink) * Math.ceil(height / shrink);

export function rawPixels({ width, height, data }: Rgb): Decoded {
  return { width, height, data, toPicture: IDENTITY, warnings: [] };
}
