import type { Size, SizeOption } from '@maskline/core';
import { expectOneOf, roundHalfEven, toSize } from '@maskline/core/plugin';
import { type AnchorMaker, type Anchors, buildAnchors, type Extent, type LevelPlan } from './anchors.js';
import { expectPositives, resolveRules, type TargetOptions } from './rules.js';

export interface RetinaNetOptions extends TargetOptions {
  /** Whose model the targets are for. They place, order, match and code anchors differently, so there is no default. */
  readonly convention: 'torchvision' | 'keras-cv';
  /** One for each level, which has ceil(side / stride) cells. Default 8, 16, 32, 64, 128. */
  readonly strides?: readonly number[];
  /** The base side on each level. Default: four strides. */
  readonly sizes?: readonly number[];
  /** Factors on the base side. Default: 2 to the power of 0, 1/3 and 2/3. */
  readonly scales?: readonly number[];
  /** Height over width in `torchvision`, and width over height in `keras-cv`. Default 0.5, 1, 2. */
  readonly ratios?: readonly number[];
}

interface Level {
  readonly stride: number;
  readonly size: number;
  readonly scales: readonly number[];
  readonly ratios: readonly number[];
  readonly rows: number;
  readonly columns: number;
}

// Each step is rounded as the peers' float32 tensors round it: the last bit decides ties in matching.
const float32 = Math.fround;

/** RetinaNet's anchors for a canvas: 76,725 at 640 x 640. */
export function retinaNetAnchors(canvas: SizeOption, options: RetinaNetOptions): Anchors {
  return retinaNetMaker('retinaNetAnchors', options)(toSize('retinaNetAnchors', 'canvas', canvas));
}

export function retinaNetMaker(stage: string, options: RetinaNetOptions): AnchorMaker {
  expectOneOf(stage, 'convention', options?.convention, ['torchvision', 'keras-cv']);
  const {
    convention,
    strides = [8, 16, 32, 64, 128],
    sizes: givenSizes,
    scales = [1, 2 ** (1 / 3), 2 ** (2 / 3)],
    ratios = [0.5, 1, 2],
    ...others
  } = options;
  expectPositives(stage, 'strides', strides);
  const sizes = givenSizes ?? strides.map((stride) => 4 * stride);
  expectPositives(stage, 'sizes', sizes, strides.length);
  expectPositives(stage, 'scales', scales);
  expectPositives(stage, 'ratios', ratios);
  const rules = resolveRules(stage, convention, others);
  const shapesOf = convention === 'torchvision' ? torchvisionShapes : kerasShapes;

  return (canvas) => {
    const plans = strides.map((stride, level) => {
      const grid = { rows: Math.ceil(canvas.height / stride), columns: Math.ceil(canvas.width / stride) };
      return { ...grid, shapes: shapesOf({ ...grid, stride, size: sizes[level], scales, ratios }, canvas) };
    });
    return buildAnchors(plans, rules);
  };
}

/** Whole-pixel anchors on the cells' corners, by ratio and then by scale. */
function torchvisionShapes({ size, scales, ratios, rows, columns }: Level, canvas: Size): LevelPlan['shapes'] {
  const extent = (side: number, spacing: number): Extent => {
    const half = roundHalfEven(float32(side) / 2);
    return (cell) => [cell * spacing - half, cell * spacing + half];
  };
  return ratios.flatMap((ratio) => {
    const root = float32(Math.sqrt(float32(ratio)));
    return scales.map((scale) => ({
      x: extent(Math.trunc(size * scale) * float32(1 / root), Math.floor(canvas.width / columns)),
      y: extent(Math.trunc(size * scale) * root, Math.floor(canvas.height / rows)),
    }));
  });
}

/** Anchors on the cells' centres, clipped to the canvas, by scale and then by ratio. */
function kerasShapes({ stride, size, scales, ratios }: Level, canvas: Size): LevelPlan['shapes'] {
  const extent = (side: number, limit: number): Extent => {
    const half = float32(side) / 2;
    const clip = (edge: number): number => Math.min(Math.max(edge, 0), limit);
    return (cell) => [clip((cell + 0.5) * stride - half), clip((cell + 0.5) * stride + half)];
  };
  return scales.flatMap((scale) => {
    const side = float32(float32(size) * float32(scale));
    return ratios.map((ratio) => {
      const root = float32(Math.sqrt(float32(ratio)));
      return { x: extent(side * root, canvas.width), y: extent(side / root, canvas.height) };
    });
  });
}
