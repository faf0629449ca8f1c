import { clipRuns, fillPolygons, indexRuns, union, warpRuns } from '@maskline/masks';
import type { Polygon, RunIndex, Runs } from '@maskline/masks';
import { isMaskError, MasklineError } from './errors.js';
import type { Matrix, Size } from './geometry.js';
import type { Outline } from './outline.js';
import { expectWithinPixelLimit } from './size-limits.js';

/** Runs, or the parts of a polygon, in the coordinates that they were annotated in. */
export type Shape = Runs | readonly Polygon[];

export interface Mask {
  readonly shape: Shape;
  /** From the shape to the sample. */
  readonly matrix: Matrix;
  /** What crops have left, in the sample's coordinates. */
  readonly clip: Outline;
  /** What lies on top of the mask. */
  readonly occluders: readonly Stencil[];
}

/** Masks that act as one. Share the array among its users, and their union is filled once. */
export type Stencil = readonly Mask[];

// Keyed by identity, so that an edited mask can never keep stale runs.
const remembered = new WeakMap<Mask | Stencil, Runs>();
const indexes = new WeakMap<Runs, RunIndex>();

/** The pixels of a mask or stencil on a canvas, which must be its sample's size. */
export function fillMask(mask: Mask | Stencil, { width, height }: Size): Runs {
  const known = remembered.get(mask);
  if (known?.width === width && known.height === height) return known;
  const size = { width, height };
  expectWithinPixelLimit(size);
  const runs = 'shape' in mask ? fillOne(mask, size) : fillStencil(mask, size);
  remembered.set(mask, runs);
  return runs;
}

/** A stencil of thousands of masks cuts thousands of others, so it is indexed once and never walked whole. */
export function indexStencil(stencil: Stencil, size: Size): RunIndex {
  const runs = fillMask(stencil, size);
  let index = indexes.get(runs);
  if (!index) indexes.set(runs, (index = indexRuns(runs)));
  return index;
}

function fillOne(mask: Mask, size: Size): Runs {
  const { shape, matrix, clip, occluders } = mask;
  let runs: Runs;
  try {
    if (clip.length === 0) return fillPolygons([], size);
    runs = clipRuns('counts' in shape ? warpRuns(shape, matrix, size) : fillPolygons(shape, size, matrix), clip);
  } catch (error) {
    throw fillFailed(error, mask);
  }
  return occluders.reduce((left, stencil) => indexStencil(stencil, size).cutFrom(left), runs);
}

/** Only the shape can be the data's fault. The cause holds it, so that a loader can tell which image gave it, if any. */
function fillFailed(error: unknown, { shape, matrix, clip }: Mask): unknown {
  if (!isMaskError(error)) return error;
  const { code, message, expected, actual } = error;
  const isPlaced = clip.length % 2 === 0 && [...matrix, ...clip].every(Number.isFinite);
  const kind = code === 'BAD_POLYGON' && isPlaced ? 'data' : 'usage';
  const cause = Object.defineProperty(error, 'shape', { value: shape });
  return new MasklineError(code, message, { expected, actual, kind, cause });
}

/** Halving keeps the cost near linear for thousands of masks. */
function fillStencil(masks: Stencil, size: Size): Runs {
  if (masks.length === 0) return fillPolygons([], size);
  if (masks.length === 1) return fillMask(masks[0], size);
  const half = masks.length >> 1;
  return union(fillStencil(masks.slice(0, half), size), fillStencil(masks.slice(half), size));
}
