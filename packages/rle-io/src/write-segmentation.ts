import type { Shape, Size } from '@maskline/core';
import { expectOneOf } from '@maskline/core/plugin';
import { encodeCounts, fillPolygons, type Runs, tracePolygons } from '@maskline/masks';
import { checkRleSize } from './read-rle.js';

export const FORMS = ['polygons', 'rle', 'compressed-rle'] as const;

export type SegmentationForm = (typeof FORMS)[number];

/** `size` is height, then width. */
export interface CocoRle<Counts extends string | number[] = string | number[]> {
  size: [number, number];
  counts: Counts;
}

export type CocoSegmentation = number[][] | CocoRle;

/** Writes a shape on an image of `size` as a COCO `segmentation`. In every form it reads back as the same pixels. */
export function writeSegmentation(
  shape: Shape,
  size: Size,
  form: SegmentationForm = 'compressed-rle',
): CocoSegmentation {
  expectOneOf('writeSegmentation', 'form', form, FORMS);
  if ('counts' in shape) checkRleSize([shape.height, shape.width], size);
  if (form === 'polygons') return 'counts' in shape ? tracePolygons(shape) : shape.map((part) => Array.from(part));
  const runs = 'counts' in shape ? shape : fillPolygons(shape, size);
  return form === 'rle' ? { size: [size.height, size.width], counts: Array.from(runs.counts) } : compress(runs);
}

export function compress({ width, height, counts }: Runs): CocoRle<string> {
  return { size: [height, width], counts: encodeCounts(counts) };
}
