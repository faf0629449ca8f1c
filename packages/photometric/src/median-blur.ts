import type { Transform } from '@maskline/core';
import { medianFilter } from '@maskline/pixels';
import { squareBlur, type SquareBlurOptions } from './square-blur.js';

/** Each pixel becomes the median of a square in each channel, with repeated edges. It renders the sample. */
export function medianBlur(options: SquareBlurOptions = {}): Transform {
  return squareBlur('medianBlur', options, medianFilter);
}
