import type { SizeOption } from '@maskline/core';
import { badOption, expectOneOf, toSize } from '@maskline/core/plugin';
import { type AnchorMaker, type Anchors, buildAnchors, type Extent } from './anchors.js';
import { expectPositives, resolveRules, type TargetOptions } from './rules.js';

/** The defaults are those of torchvision's SSD300. */
export interface SsdOptions extends TargetOptions {
  /** For each level, its aspect ratios besides 1. Each is used both ways. Default [2], [2,3], [2,3], [2,3], [2], [2]. */
  readonly ratios?: readonly (readonly number[])[];
  /** Sides as shares of the canvas: one for each level, and one more. Default 0.07, 0.15, 0.33, 0.51, 0.69, 0.87, 1.05. */
  readonly scales?: readonly number[];
  /** Pixels between cells on each level. Default 8, 16, 32, 64, 100, 300; with `grids`, cells are spread evenly. */
  readonly strides?: readonly number[];
  /** The cells of each level. Default ceil(side / stride). */
  readonly grids?: readonly SizeOption[];
  /** Whether a side is cut to the canvas's. Default true. */
  readonly clip?: boolean;
}

const float32 = Math.fround;

/** SSD's default boxes for a canvas, as torchvision makes them: 8,732 at 300 x 300. */
export function ssdAnchors(canvas: SizeOption, options: SsdOptions = {}): Anchors {
  return ssdMaker('ssdAnchors', options)(toSize('ssdAnchors', 'canvas', canvas));
}

export function ssdMaker(stage: string, options: SsdOptions): AnchorMaker {
  const {
    ratios = [[2], [2, 3], [2, 3], [2, 3], [2], [2]],
    scales = [0.07, 0.15, 0.33, 0.51, 0.69, 0.87, 1.05],
    grids: givenGrids,
    strides = givenGrids ? undefined : [8, 16, 32, 64, 100, 300],
    clip = true,
    ...others
  } = options;
  if (!isList(ratios) || ratios.length === 0 || !ratios.every(isList)) {
    throw badOption(stage, 'ratios', 'one list of ratios for each level', ratios);
  }
  for (const ofLevel of ratios) expectPositives(stage, 'ratios', ofLevel, ofLevel.length);
  expectPositives(stage, 'scales', scales, ratios.length + 1);
  if (strides !== undefined) expectPositives(stage, 'strides', strides, ratios.length);
  if (givenGrids !== undefined && !(isList(givenGrids) && givenGrids.length === ratios.length)) {
    throw badOption(stage, 'grids', `a list of ${ratios.length} sizes`, givenGrids);
  }
  const grids = givenGrids?.map((grid) => toSize(stage, 'grids', grid));
  expectOneOf(stage, 'clip', clip, [true, false]);
  const rules = resolveRules(stage, 'ssd', others);

  return (canvas) => {
    const plans = ratios.map((ofLevel, level) => {
      /** How many cells span the canvas. With a stride, this need not be whole. */
      const span = (side: 'width' | 'height'): number =>
        strides ? canvas[side] / strides[level] : grids![level][side];
      const cells = (side: 'width' | 'height'): number => grids?.[level][side] ?? Math.ceil(span(side));
      const shapes = relativeSides(scales[level], scales[level + 1], ofLevel).map(([width, height]) => ({
        x: extent(clip ? Math.min(width, 1) : width, span('width'), canvas.width),
        y: extent(clip ? Math.min(height, 1) : height, span('height'), canvas.height),
      }));
      return { rows: cells('height'), columns: cells('width'), shapes };
    });
    return buildAnchors(plans, rules);
  };
}

const isList = (value: unknown): boolean => Array.isArray(value);

function relativeSides(scale: number, nextScale: number, ratios: readonly number[]): number[][] {
  const between = Math.sqrt(scale * nextScale);
  const oblongs = ratios.flatMap((ratio) => {
    const [long, short] = [scale * Math.sqrt(ratio), scale / Math.sqrt(ratio)];
    return [
      [long, short],
      [short, long],
    ];
  });
  return [[scale, scale], [between, between], ...oblongs];
}

/** Rounded step by step as torchvision's float32 tensors are: the last bit decides ties in matching. */
function extent(relativeSide: number, span: number, canvasSide: number): Extent {
  const half = float32(relativeSide) / 2;
  return (cell) => {
    const centre = float32((cell + 0.5) / float32(span));
    return [float32(centre - half) * canvasSide, float32(centre + half) * canvasSide];
  };
}
