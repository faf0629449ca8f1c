import { transform, type Transform } from '@maskline/core';
import { badOption, expectInteger, expectNoOtherOptions, expectOneOf, roundHalfEven } from '@maskline/core/plugin';
import { type ResampleOptions, stretch } from './stretch.js';

export interface ResizeShortestEdgeOptions extends ResampleOptions {
  /** The shorter side, or a list to draw it from for multi-scale training. */
  readonly size: number | readonly number[];
  /** The cap on the longer side. Default: none. */
  readonly maxSize?: number;
  /** Whose arithmetic gives the sides. They differ by a pixel. Default `detectron2`. */
  readonly rounding?: 'detectron2' | 'torchvision' | 'detr';
}

type Rule = (short: number, long: number, size: number, cap: number) => [short: number, long: number];

// Each keeps its original's order of operations, since float error decides the last pixel.
const RULES: Record<NonNullable<ResizeShortestEdgeOptions['rounding']>, Rule> = {
  detectron2(short, long, size, cap) {
    const uncapped = (size / short) * long;
    const shrink = Math.min(cap / uncapped, 1);
    return [Math.floor(size * shrink + 0.5), Math.floor(uncapped * shrink + 0.5)];
  },
  torchvision(short, long, size, cap) {
    const ratio = Math.min(size / short, cap / long);
    return [Math.trunc(short * ratio), Math.trunc(long * ratio)];
  },
  detr(short, long, size, cap) {
    const capped = (long / short) * size > cap ? roundHalfEven((cap * short) / long) : size;
    return [capped, capped === 0 ? cap : Math.trunc((capped * long) / short)];
  },
};

/** Scales a sample, keeping its aspect ratio, until its shorter side is `size` or its longer side is `maxSize`. */
export function resizeShortestEdge(options: ResizeShortestEdgeOptions): Transform {
  const name = 'resizeShortestEdge';
  const { size, maxSize, rounding = 'detectron2', antialias, ...unknown } = { ...options };
  expectNoOtherOptions(name, unknown);
  const sizes = [size].flat();
  if (sizes.length === 0) throw badOption(name, 'size', 'an integer or a list of at least one', size);
  for (const each of sizes) expectInteger(name, 'size', each, 1);
  if (maxSize !== undefined) expectInteger(name, 'maxSize', maxSize, 1);
  expectOneOf(name, 'rounding', rounding, Object.keys(RULES));
  expectOneOf(name, 'antialias', antialias ?? true, [true, false]);

  return transform(name, (sample, random) => {
    const { width, height } = sample;
    const drawn = sizes.length > 1 ? random.pick(sizes) : sizes[0];
    const sides = RULES[rounding](Math.min(width, height), Math.max(width, height), drawn, maxSize ?? Infinity);
    const [short, long] = sides.map((side) => Math.max(side, 1));
    return stretch(
      sample,
      width <= height ? { width: short, height: long } : { width: long, height: short },
      antialias,
    );
  });
}
