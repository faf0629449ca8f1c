import { type Box, chain, invert, type Matrix, type Outline, translation } from '@maskline/core';
import type { PictureLayer, Size } from '@maskline/core';
import { moveOutline } from '@maskline/core/plugin';
import { polygonExtent } from '@maskline/masks';
import { viewOf } from '../bytes.js';
import type { Memory } from '../platform.js';
import { extentBetween, isUpright } from './spans.js';

/** RGB pixels, and where they go. */
export interface PlacedPixels {
  readonly data: Uint8Array;
  /** Of a whole row of `data`. */
  readonly width: number;
  /** From the pixels to the sample. */
  readonly matrix: Matrix;
  /** The whole pixels that taps may read. */
  readonly window: Box;
  readonly antialias: boolean;
}

interface DecodedPixels extends Size {
  readonly data: Uint8Array;
  readonly toPicture: Matrix;
}

/** Rounding error must not let one more pixel into a window. */
const TOLERANCE = 1e-6;

const isZero = (value: number): boolean => Math.abs(value) < 1e-12;

export const isAxisAligned = ({ matrix }: PlacedPixels): boolean => isZero(matrix[1]) && isZero(matrix[3]);

/** The whole pixels that an interval touches: at least one, and from 0 up to `limit`. */
function touched(from: number, to: number, limit: number): [number, number] {
  const first = Math.min(Math.max(Math.floor(from + TOLERANCE), 0), limit - 1);
  return [first, Math.max(Math.min(Math.ceil(to - TOLERANCE), limit), first + 1)];
}

/** The result's pixels are the picture's, or a copy that the caller may free. */
export function placePixels(memory: Memory, layer: PictureLayer, decoded: DecodedPixels): PlacedPixels {
  const { data, width, height, toPicture } = decoded;
  const outline = moveOutline(invert(toPicture), layer.window);
  const [x1, y1, x2, y2] = polygonExtent([outline]);
  const [left, right] = touched(x1, x2, width);
  const [top, bottom] = touched(y1, y2, height);
  const whole: PlacedPixels = {
    // The heap knows resident pixels by their object.
    data: data.constructor === Uint8Array ? data : viewOf(data),
    width,
    matrix: chain(toPicture, layer.matrix),
    window: [left, top, right, bottom],
    antialias: layer.antialias,
  };
  const pixels = isUpright(outline) ? whole : withoutCorners(memory, whole, outline);
  if (!isZero(pixels.matrix[0]) || !isZero(pixels.matrix[4])) return pixels;
  const turned = transposed(memory, pixels);
  if (pixels !== whole) memory.free(pixels.data.buffer);
  return turned;
}

export function copyWindow(
  memory: Memory,
  { data, width, window: [left, top, right, bottom] }: PlacedPixels,
  out: Uint8Array,
): void {
  const copyOut = memory.copierInto(out);
  // Whole rows go as one.
  const rows = right - left === width ? bottom - top : 1;
  for (let y = top; y < bottom; y += rows) {
    const end = (y + rows - 1) * width + right;
    copyOut(data.subarray(3 * (y * width + left), 3 * end), 3 * (y - top) * (right - left));
  }
}

/** A crop of a turned image leaves a slanted window. What it cut is replaced by each row's nearest kept pixel. */
function withoutCorners(memory: Memory, pixels: PlacedPixels, outline: Outline): PlacedPixels {
  const [left, top, right, bottom] = pixels.window;
  const [width, height] = [right - left, bottom - top];
  const data = memory.allocate(3 * width * height);
  copyWindow(memory, pixels, data);
  for (let y = 0; y < height; y++) {
    const [least, greatest] = extentBetween(outline, top + y, top + y + 1);
    const [first, end] = touched(least - left, greatest - left, width);
    const row = 3 * y * width;
    for (let at = row + 3 * first - 1; at >= row; at--) data[at] = data[at + 3];
    for (let at = row + 3 * end; at < row + 3 * width; at++) data[at] = data[at - 3];
  }
  const matrix = chain(translation(left, top), pixels.matrix);
  return { ...pixels, data, width, matrix, window: [0, 0, width, height] };
}

/** Swapping the axes makes a quarter turn a flip, which the exact, separable path can draw. */
function transposed(memory: Memory, pixels: PlacedPixels): PlacedPixels {
  const [left, top, right, bottom] = pixels.window;
  const [width, height] = [bottom - top, right - left];
  const source = pixels.data;
  const data = memory.allocate(3 * width * height);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = 3 * (top * pixels.width + left + y); x < width; x++, from += 3 * pixels.width) {
      data[to++] = source[from];
      data[to++] = source[from + 1];
      data[to++] = source[from + 2];
    }
  }
  const matrix = chain([0, 1, left, 1, 0, top], pixels.matrix);
  return { ...pixels, data, width, matrix, window: [0, 0, width, height] };
}
