import { edited } from './edited.js';
import { MasklineError } from './errors.js';
import { chain, determinant, invert, moveBox, movePoint } from './geometry.js';
import type { Box, Matrix, Size } from './geometry.js';
import type { Color, Layer } from './layer.js';
import type { Mask, Stencil } from './mask.js';
import type { Sample } from './model.js';
import { moveInstances } from './move-instances.js';
import type { Movement } from './movement.js';
import { canvasOutline, clipOutline, moveOutline, type Outline, outlineArea } from './outline.js';
import { expectNotNormalized, placeOf } from './sample.js';
import { expectWholeSize } from './size-limits.js';

export interface PlaceOptions {
  /** The colour of canvas that the moved sample does not cover. Default black. */
  readonly fill?: Color;
  /** Whether shrinking averages (Pillow, torchvision) or not (OpenCV). Default: as before, at first true. */
  readonly antialias?: boolean;
}

/**
 * Moves a sample onto a new canvas: layers, boxes, masks and keypoints together.
 * What falls outside is cut for good, and instances with nothing left are dropped and counted as `outside`.
 */
export function place(sample: Sample, matrix: Matrix, { width, height }: Size, options: PlaceOptions = {}): Sample {
  expectNotNormalized(sample);
  const size = { width, height };
  expectWholeSize(size, placeOf(sample));
  if (matrix.length !== 6 || !matrix.every(Number.isFinite) || determinant(matrix) === 0) {
    const reason = `a placement is six finite numbers that can be inverted, not ${matrix.join(', ')}`;
    throw new MasklineError('BAD_MATRIX', reason, { ...placeOf(sample), actual: matrix, kind: 'usage' });
  }
  const move = new Move(matrix, sample, size, options.antialias);
  const layers = move.layers(sample.layers);
  if (outlineArea(move.outline(canvasOutline(sample))) < width * height - 1e-4) {
    layers.unshift({ kind: 'fill', color: options.fill ?? [0, 0, 0], clip: canvasOutline(size), colors: [] });
  }
  const instances = moveInstances(sample.instances, move, sample.context.tally);
  return edited(sample, { width, height, matrix: chain(sample.matrix, matrix), layers, instances });
}

/** Whether each new pixel is exactly one old pixel, as in a crop, a flip or a quarter turn. */
function keepsPixels(m: Matrix): boolean {
  return m.every(Number.isInteger) && Math.abs(m[0]) + Math.abs(m[1]) === 1 && Math.abs(m[3]) + Math.abs(m[4]) === 1;
}

/** Parts that were one object before a move are one object after it, so shared work stays shared. */
function once<T extends object>(move: (part: T) => T): (part: T) => T {
  const moved = new Map<T, T>();
  return (part) => {
    let result = moved.get(part);
    if (!result) moved.set(part, (result = move(part)));
    return result;
  };
}

class Move implements Movement {
  readonly mirrored: boolean;

  constructor(
    readonly matrix: Matrix,
    readonly from: Size,
    readonly size: Size,
    private readonly antialias?: boolean,
  ) {
    this.mirrored = determinant(matrix) < 0;
  }

  readonly outline = once<Outline>((outline) => clipOutline(moveOutline(this.matrix, outline), this.size));

  private readonly placement = once<Matrix>((placement) => chain(placement, this.matrix));

  private readonly stencil: (stencil: Stencil) => Stencil = once<Stencil>((stencil) => stencil.map(this.mask));

  readonly mask = once<Mask>(({ shape, matrix, clip, occluders }) => ({
    shape,
    matrix: this.placement(matrix),
    clip: this.outline(clip),
    occluders: occluders.map(this.stencil),
  }));

  layers(layers: readonly Layer[]): Layer[] {
    return layers.filter(({ clip }) => this.outline(clip).length > 0).map((layer) => this.layer(layer));
  }

  private layer(layer: Layer): Layer {
    const clip = this.outline(layer.clip);
    const alpha = layer.alpha && this.stencil(layer.alpha);
    if (layer.kind === 'fill') return edited(layer, { clip, alpha });
    if (layer.kind === 'group') return edited(layer, { clip, alpha, layers: this.layers(layer.layers) });
    // A resize reads only what earlier crops left. A later crop leaves the resize's taps as they were.
    const window = keepsPixels(this.matrix) ? layer.window : moveOutline(invert(layer.matrix), layer.clip);
    const antialias = this.antialias ?? layer.antialias;
    return edited(layer, { clip, alpha, matrix: this.placement(layer.matrix), window, antialias });
  }

  point(x: number, y: number): [number, number] {
    return movePoint(this.matrix, x, y);
  }

  box(box: Box): { uncut: Box; reached: number } {
    return { uncut: moveBox(this.matrix, box), reached: 1 };
  }
}
