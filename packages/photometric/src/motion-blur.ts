import type { Transform } from '@maskline/core';
import { drawFrom, expectNoOtherOptions, expectRange, optionsOf, roundHalfEven } from '@maskline/core/plugin';
import type { Range } from '@maskline/core/plugin';
import { mapPixels, sparseFilter } from '@maskline/pixels';
import { byChance } from './by-chance.js';
import { drawOddSize, expectOddSizes } from './whole-ranges.js';

export interface MotionBlurOptions {
  /** The line's full length is one of the odd numbers in this range, up to 255. Default 3 to 7. */
  readonly size?: Range;
  /** In degrees, from the x axis towards the y axis. Default 0 to 360. */
  readonly angle?: Range;
  /** At 0 the line reaches both ways. Towards 1 it loses its back half, towards -1 its front half. Default -1 to 1. */
  readonly bias?: Range;
  /** Moves the line along x and along y, each by its own draw, as a share of its reach. Default -0.5 to 0.5. */
  readonly shift?: Range;
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

type Point = readonly [x: number, y: number];

const NAME = 'motionBlur';

/** Each pixel becomes the mean of a line of pixels, with reflected edges. It renders the sample. Labels do not move. */
export function motionBlur(options: MotionBlurOptions = {}): Transform {
  const {
    size = [3, 7],
    angle = [0, 360],
    bias = [-1, 1],
    shift = [-0.5, 0.5],
    probability = 1,
    ...unknown
  } = optionsOf(NAME, options);
  expectNoOtherOptions(NAME, unknown);
  expectOddSizes(NAME, size);
  expectRange(NAME, 'angle', angle, -360, 360);
  expectRange(NAME, 'bias', bias, -1, 1);
  expectRange(NAME, 'shift', shift, -1, 1);
  return byChance(NAME, probability, (sample, random) => {
    const draw = (range: Range): number => drawFrom(range, random);
    const taps = linePixels(drawOddSize(size, random), draw(angle), draw(bias), [draw(shift), draw(shift)]);
    return mapPixels(sample, (picture) => sparseFilter(picture, { taps, weight: 1 / taps.length, inPlace: true }));
  });
}

/** The distinct pixels nearest to `size` evenly spaced points of the line, from the middle of a square that holds them. */
function linePixels(size: number, degrees: number, bias: number, shift: Point): Point[] {
  const reach = size >> 1;
  const radians = degrees * (Math.PI / 180);
  const [back, front] = [-reach * (1 - Math.max(bias, 0)), reach * (1 + Math.min(bias, 0))];
  const nearest = (along: number, moved: number): number =>
    Math.min(Math.max(roundHalfEven(reach + along + moved * reach), 0), size - 1) - reach;
  const pixels = new Map<string, Point>();
  for (let point = 0; point < size; point++) {
    const along = back + point * ((front - back) / Math.max(size - 1, 1));
    const pixel: Point = [nearest(along * Math.cos(radians), shift[0]), nearest(along * Math.sin(radians), shift[1])];
    pixels.set(pixel.join(), pixel);
  }
  return [...pixels.values()];
}
