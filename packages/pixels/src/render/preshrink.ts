import { chain, invert, scaling, translation } from '@maskline/core';
import type { Heap } from './heap.js';
import { isAxisAligned, type PlacedPixels } from './placed-pixels.js';
import { writeStrips } from './strips.js';
import { UprightSource } from './upright-source.js';

/** Bilinear sampling alone would alias, so a picture that is both turned and shrunk is first shrunk upright. */
export function preshrink(heap: Heap, pixels: PlacedPixels): PlacedPixels {
  if (!pixels.antialias || isAxisAligned(pixels)) return pixels;
  const { matrix, window } = pixels;
  const [fullWidth, fullHeight] = [window[2] - window[0], window[3] - window[1]];
  const shrunk = (side: number, scale: number): number => Math.max(Math.ceil(side * Math.min(scale, 1) - 1e-6), 1);
  const width = shrunk(fullWidth, Math.hypot(matrix[0], matrix[3]));
  const height = shrunk(fullHeight, Math.hypot(matrix[1], matrix[4]));
  if (width === fullWidth && height === fullHeight) return pixels;

  const toShrunk = chain(translation(-window[0], -window[1]), scaling(width / fullWidth, height / fullHeight));
  const data = heap.memory.allocate(3 * width * height);
  heap.reset();
  const source = new UprightSource(heap, { ...pixels, matrix: toShrunk }, [0, 0, width, height]);
  writeStrips(heap, source, { width, height }, { data, width, height, layout: 'hwc' });
  return { data, width, matrix: chain(invert(toShrunk), matrix), window: [0, 0, width, height], antialias: false };
}
