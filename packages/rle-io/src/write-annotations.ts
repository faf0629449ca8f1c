import { type Box, fillMask, type Id, type Instance, type Mask, type Sample, settle, type Size } from '@maskline/core';
import { boxArea, expectInteger, expectNoOtherOptions, expectOneOf, movePoint } from '@maskline/core/plugin';
import { toCocoKeypoints, withoutVoid } from '@maskline/core/plugin';
import { fillPolygons, iou, runsArea } from '@maskline/masks';
import { map, type OperatorFunction } from 'rxjs';
import { type CocoSegmentation, FORMS, type SegmentationForm, writeSegmentation } from './write-segmentation.js';

export interface CocoAnnotation {
  id: Id;
  image_id: Id;
  category_id: Id;
  /** x, y, width and height. */
  bbox: [number, number, number, number];
  /** The mask's pixels, or the box's area if there is no mask. */
  area: number;
  iscrowd: 0 | 1;
  /** An empty list if there is no mask. */
  segmentation: CocoSegmentation;
  keypoints?: number[];
  num_keypoints?: number;
}

export interface WriteAnnotationsOptions {
  /** Default `compressed-rle`. With `polygons`, crowds are plain RLE, as in COCO's own files. */
  readonly form?: SegmentationForm;
}

export interface ToCocoAnnotationsOptions extends WriteAnnotationsOptions {
  /** Default: the source's. */
  readonly imageId?: Id;
  /** Numbers the annotations from here. By default they keep the source's ids, which mixing and views can repeat. */
  readonly firstId?: number;
}

export interface AnnotatedSample {
  /** Settled, with one instance for each annotation. */
  readonly sample: Sample;
  readonly annotations: CocoAnnotation[];
}

/** Settles a sample and writes its instances as COCO annotations, in its current coordinates. Void is left out. */
export function toCocoAnnotations(sample: Sample, options: ToCocoAnnotationsOptions = {}): CocoAnnotation[] {
  const { form = 'compressed-rle', imageId = sample.source.imageId, firstId, ...unknown } = options;
  expectNoOtherOptions('toCocoAnnotations', unknown);
  expectOneOf('toCocoAnnotations', 'form', form, FORMS);
  if (firstId !== undefined) expectInteger('toCocoAnnotations', 'firstId', firstId, 0);
  return settle(withoutVoid(sample)).instances.map((instance, index) => ({
    id: firstId === undefined ? instance.id : firstId + index,
    image_id: imageId,
    category_id: instance.categoryId,
    bbox: toXywh(instance.box),
    area: instance.mask ? runsArea(fillMask(instance.mask, sample)) : boxArea(instance.box),
    iscrowd: instance.crowd ? 1 : 0,
    segmentation: writeMask(instance, sample, form),
    ...writeKeypoints(instance),
  }));
}

/** Ends a stream of samples with their COCO annotations. */
export function writeAnnotations(options: WriteAnnotationsOptions = {}): OperatorFunction<Sample, AnnotatedSample> {
  const { form = 'compressed-rle', ...unknown } = options;
  expectNoOtherOptions('writeAnnotations', unknown);
  expectOneOf('writeAnnotations', 'form', form, FORMS);
  return map((input) => {
    const sample = settle(withoutVoid(input));
    return { sample, annotations: toCocoAnnotations(sample, { form }) };
  });
}

/** Undoes the noise of `x + width - x`, so that a width of 10.6 is written as 10.6 again. */
const tidy = (value: number): number => Math.round(value * 1e9) / 1e9 + 0;

export const toXywh = ([x1, y1, x2, y2]: Box): CocoAnnotation['bbox'] => [
  tidy(x1),
  tidy(y1),
  tidy(x2 - x1),
  tidy(y2 - y1),
];

function writeMask({ mask, crowd }: Instance, size: Size, form: SegmentationForm): CocoSegmentation {
  if (!mask) return [];
  const runs = fillMask(mask, size);
  if (form !== 'polygons') return writeSegmentation(runs, size, form);
  if (crowd) return writeSegmentation(runs, size, 'rle');
  // The annotator's own vertices are fewer and smoother than a traced outline, where they still give this mask.
  const moved = movedPolygons(mask, size);
  return moved && iou(fillPolygons(moved, size), runs) === 1 ? moved : writeSegmentation(runs, size, form);
}

/** The mask's polygons at their present place, if it has any and all of them are on the canvas. */
function movedPolygons({ shape, matrix }: Mask, { width, height }: Size): number[][] | undefined {
  if ('counts' in shape) return undefined;
  const parts: number[][] = [];
  for (const part of shape) {
    const moved: number[] = [];
    for (let index = 0; index < part.length; index += 2) {
      const [x, y] = movePoint(matrix, part[index], part[index + 1]);
      if (x < 0 || y < 0 || x > width || y > height) return undefined;
      moved.push(x, y);
    }
    if (moved.length >= 6) parts.push(moved);
  }
  return parts;
}

function writeKeypoints({ keypoints }: Instance): Pick<CocoAnnotation, 'keypoints' | 'num_keypoints'> {
  if (!keypoints) return {};
  const labelled = keypoints.filter((flag, index) => index % 3 === 2 && flag > 0).length;
  return { keypoints: toCocoKeypoints(keypoints).map(tidy), num_keypoints: labelled };
}
