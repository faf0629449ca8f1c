import { createMesh, fillBox, type Mesh, type PointMap, remapRuns, runsBox } from '@maskline/masks';
import { locateError, MasklineError } from './errors.js';
import { type Box, IDENTITY, type Matrix, type Size } from './geometry.js';
import type { Instance } from './instance.js';
import { InverseMap } from './inverse-map.js';
import { fillMask, type Mask } from './mask.js';
import type { Sample } from './model.js';
import { moveInstances } from './move-instances.js';
import type { Movement } from './movement.js';
import { canvasOutline, type Outline } from './outline.js';
import { expectNotNormalized, placeOf } from './sample.js';
import { expectWholeSize, expectWithinPixelLimit } from './size-limits.js';

/** Later moves can only shift it, so the mark lasts, and no one can invert it. */
const NO_WAY_BACK: Matrix = [0, 0, 0, 0, 0, 0];

/** Whether a sample's `matrix`, or an image's `toCanvas`, says that it was warped, and so cannot be mapped back. */
export const isWarped = (matrix: ArrayLike<number>): boolean =>
  matrix[0] === 0 && matrix[1] === 0 && matrix[3] === 0 && matrix[4] === 0;

/** All of a warp but its pixels: the moved sample, with no layers, and the mesh by which a renderer must fill it. */
export function warpLabels(sample: Sample, map: PointMap, { width, height }: Size): { moved: Sample; mesh: Mesh } {
  expectNotNormalized(sample);
  const size = { width, height };
  expectWholeSize(size, placeOf(sample));
  expectWithinPixelLimit(size, placeOf(sample));
  expectMap(map, size, sample);
  const mesh = createMesh(map, size, sample);
  const { context } = sample;
  const instances =
    sample.instances.length > 0 ? moveInstances(sample.instances, new Warp(map, mesh, sample), context.tally) : [];
  return { moved: { ...sample, width, height, matrix: NO_WAY_BACK, layers: [], instances }, mesh };
}

function expectMap(map: PointMap, { width, height }: Size, sample: Sample): void {
  const point: unknown = typeof map === 'function' ? map(width / 2, height / 2) : undefined;
  if (Array.isArray(point) && point.length === 2 && point.every((value) => typeof value === 'number')) return;
  const reason = 'a warp is a function from the x and y of the output to the [x, y] that it shows of the sample';
  throw new MasklineError('BAD_WARP', reason, { ...placeOf(sample), kind: 'usage' });
}

class Warp implements Movement {
  readonly mirrored: boolean;
  private readonly inverse: InverseMap;
  private readonly canvas: Outline;

  constructor(
    map: PointMap,
    readonly size: Mesh,
    readonly from: Sample,
  ) {
    this.inverse = new InverseMap(map, size, from);
    this.mirrored = this.inverse.mirrored;
    this.canvas = canvasOutline(size);
  }

  point(x: number, y: number): readonly [number, number] | undefined {
    return this.inverse.find(x, y);
  }

  /** Sides may bend, so they are followed as finely as the mesh is. */
  box(box: Box): ReturnType<Movement['box']> {
    const points = pointsAround(box, this.size.step);
    const found = points.map(([x, y]) => this.point(x, y)).filter((point) => point !== undefined);
    const reached = Math.max(found.length, 1) / points.length;
    if (found.length < points.length || this.inverse.folded) {
      // Then the sides need not enclose all that shows of the box.
      const shown = runsBox(remapRuns(fillBox(box, this.from), this.size));
      if (!shown) return undefined;
      found.push([shown[0], shown[1]], [shown[2], shown[3]]);
    }
    const uncut = found.reduce<Box>(
      ([x1, y1, x2, y2], [x, y]) => [Math.min(x1, x), Math.min(y1, y), Math.max(x2, x), Math.max(y2, y)],
      [Infinity, Infinity, -Infinity, -Infinity],
    );
    return { uncut, reached };
  }

  /** What crops and covers have taken is gone from the runs. */
  mask(mask: Mask, { id }: Instance): Mask {
    try {
      const shape = remapRuns(fillMask(mask, this.from), this.size);
      return { shape, matrix: IDENTITY, clip: this.canvas, occluders: [] };
    } catch (error) {
      throw locateError(error, { ...placeOf(this.from), annotationId: id });
    }
  }
}

/** The corners in order, and points between them that are at most `spacing` apart. */
function pointsAround([x1, y1, x2, y2]: Box, spacing: number): [number, number][] {
  const points: [number, number][] = [];
  const side = (fromX: number, fromY: number, toX: number, toY: number): void => {
    const count = Math.max(Math.ceil(Math.abs(toX - fromX + toY - fromY) / spacing), 1);
    for (let i = 0; i < count; i++)
      points.push([fromX + ((toX - fromX) * i) / count, fromY + ((toY - fromY) * i) / count]);
  };
  side(x1, y1, x2, y1);
  side(x2, y1, x2, y2);
  side(x2, y2, x1, y2);
  side(x1, y2, x1, y1);
  return points;
}
