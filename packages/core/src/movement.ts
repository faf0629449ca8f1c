import type { Box, Matrix, Size } from './geometry.js';
import type { Instance } from './instance.js';
import type { Mask } from './mask.js';

/** What labels need to know of a move from one canvas to another, affine or not. */
export interface Movement {
  readonly from: Size;
  readonly size: Size;
  /** Absent for a warp. */
  readonly matrix?: Matrix;
  readonly mirrored: boolean;
  /** Nothing for a point that a warp never reaches. */
  point(x: number, y: number): readonly [number, number] | undefined;
  /** The upright box around a moved box, and the share of it that has a place at all, on the canvas or off it. */
  box(box: Box): { readonly uncut: Box; readonly reached: number } | undefined;
  mask(mask: Mask, owner: Instance): Mask;
}
