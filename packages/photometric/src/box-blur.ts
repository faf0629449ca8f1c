import type { Transform } from '@maskline/core';
import { boxFilter } from '@maskline/pixels';
import { squareBlur, type SquareBlurOptions } from './square-blur.js';

/** Each pixel becomes the mean of a square, with reflected edges. It renders the sample. */
export function boxBlur(options: SquareBlurOptions = {}): Transform {
  return squareBlur('boxBlur', options, boxFilter);
}
