import { type ColorOption, MasklineError, place, type Sample, type Size, translation } from '@maskline/core';
import { expectNoOtherOptions, expectOneOf, toColor } from '@maskline/core/plugin';
import { visibilityFilter, type VisibilityOptions } from './visibility.js';

/** Whole pixels of a sample. */
export interface Region extends Size {
  readonly left: number;
  readonly top: number;
}

export interface CutOptions extends VisibilityOptions {
  /** Where the image does not cover the crop: `pad` with `fill`, `trim` the crop, or `error`. Default `pad`. */
  readonly ifSmaller?: 'pad' | 'trim' | 'error';
  /** Default black. */
  readonly fill?: ColorOption;
}

export type Cut = (sample: Sample, region: Region) => Sample;

/** The most samples that one transform may make of one. */
export const MAX_VIEWS = 10_000;

/** Checks the options that all crops share, refuses any others, and gives the function that cuts out a region. */
export function cutter(stage: string, options: CutOptions): Cut {
  const { ifSmaller = 'pad', fill = 0, minVisibility, ...unknown } = options;
  expectNoOtherOptions(stage, unknown);
  expectOneOf(stage, 'ifSmaller', ifSmaller, ['pad', 'trim', 'error']);
  const color = toColor(stage, 'fill', fill);
  const keepVisible = visibilityFilter(stage, minVisibility);
  return (sample, wanted) => {
    const region = ifSmaller === 'pad' ? wanted : trim(wanted, sample);
    const trimmed = region.width < wanted.width || region.height < wanted.height;
    if ((trimmed && ifSmaller === 'error') || region.width < 1 || region.height < 1) throw notCovered(wanted, sample);
    return keepVisible(place(sample, translation(-region.left, -region.top), region, { fill: color }));
  };
}

function trim({ left, top, width, height }: Region, image: Size): Region {
  const x = Math.max(left, 0);
  const y = Math.max(top, 0);
  const right = Math.min(left + width, image.width);
  const bottom = Math.min(top + height, image.height);
  return { left: x, top: y, width: right - x, height: bottom - y };
}

function notCovered(region: Region, { width, height }: Size): MasklineError {
  const crop = `a crop of ${region.width}x${region.height} at ${region.left}, ${region.top}`;
  const reason = `${crop} does not fit the ${width}x${height} image; resize first, or set \`ifSmaller: 'pad'\``;
  return new MasklineError('CROP_OUTSIDE', reason, { expected: region, actual: { width, height } });
}
