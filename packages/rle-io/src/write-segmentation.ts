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

export type SegmentationIn<Form extends SegmentationForm> = {
  polygons: number[][];
  rle: CocoRle<number[]>;
  'compressed-rle': CocoRle<string>;
}[Form];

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

/** A predicted mask may be empty. pycocotools fails on an empty list of polygons, so it gets one of no area. */
export function resultSegmentation<Form extends SegmentationForm>(mask: Runs, form?: Form): SegmentationIn<Form> {
  const written = writeSegmentation(mask, mask, form);
  return (Array.isArray(written) && written.length === 0 ? [[0, 0, 0, 0, 0, 0]] : written) as SegmentationIn<Form>;
}

function compress({ width, height, counts }: Runs): CocoRle<string> {
  return { size: [height, width], counts: encodeCounts(counts) };
}
