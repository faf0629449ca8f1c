import type { Box, Id, Shape, Size } from '@maskline/core';
import type { HeapReader, HeapWriter } from './heap.js';

export type Fields = Readonly<Record<string, unknown>>;

/** An instance without its image and category, in continuous pixel coordinates. It has a box, a shape, or both. */
export interface AnnotationRecord {
  readonly id: Id;
  readonly crowd: boolean;
  readonly box?: Box;
  readonly shape?: Shape;
  readonly keypoints?: readonly number[];
  readonly fields?: Fields;
}

/** The start of a record: what must be checked against its image and category. */
export interface AnnotationHead {
  readonly id: Id;
  readonly flags: number;
  readonly keypointCount: number;
  readonly runsSize?: Size;
}

export interface ImageRecord extends Size {
  readonly id: Id;
  /** From the images folder, with forward slashes. */
  readonly name: string;
  /** Set if `name` is that of a LabelMe file, which holds the image. */
  readonly embedded?: boolean;
  readonly fields?: Fields;
}

const [CROWD, BOX, POLYGONS, RUNS, KEYPOINTS, FIELDS] = [1, 2, 4, 8, 16, 32];
/** An image's record has this flag, and FIELDS. */
const EMBEDDED = 1;

export function writeAnnotation(heap: HeapWriter, annotation: AnnotationRecord): number {
  const { id, crowd, box, shape, keypoints, fields } = annotation;
  const form = shape ? ('counts' in shape ? RUNS : POLYGONS) : 0;
  heap.count(form | (crowd ? CROWD : 0) | (box ? BOX : 0) | (keypoints ? KEYPOINTS : 0) | (fields ? FIELDS : 0));
  heap.id(id);
  if (keypoints) heap.count(keypoints.length / 3);
  if (shape && 'counts' in shape) {
    heap.count(shape.width);
    heap.count(shape.height);
    heap.count(shape.counts.length);
    for (const run of shape.counts) heap.count(run);
  } else if (shape) {
    heap.count(shape.length);
    for (const part of shape) heap.numbers(part);
  }
  if (box) heap.numbers(box);
  if (keypoints) heap.numbers(keypoints);
  if (fields) heap.json(fields);
  return heap.commit();
}

export function readAnnotationHead(heap: HeapReader): AnnotationHead {
  const flags = heap.count();
  const id = heap.id();
  const keypointCount = flags & KEYPOINTS ? heap.count() : 0;
  const runsSize = flags & RUNS ? { width: heap.count(), height: heap.count() } : undefined;
  return { id, flags, keypointCount, runsSize };
}

export function readAnnotation(heap: HeapReader): AnnotationRecord {
  const { id, flags, runsSize } = readAnnotationHead(heap);
  return {
    id,
    crowd: (flags & CROWD) !== 0,
    shape: runsSize ? readRuns(heap, runsSize) : flags & POLYGONS ? readPolygons(heap) : undefined,
    box: flags & BOX ? (heap.numbers() as [number, number, number, number]) : undefined,
    keypoints: flags & KEYPOINTS ? heap.numbers() : undefined,
    fields: flags & FIELDS ? heap.json<Fields>() : undefined,
  };
}

function readRuns(heap: HeapReader, { width, height }: Size): Shape {
  const counts = new Int32Array(heap.count());
  for (let i = 0; i < counts.length; i++) counts[i] = heap.count();
  return { width, height, counts };
}

function readPolygons(heap: HeapReader): Shape {
  const parts: number[][] = [];
  for (let left = heap.count(); left > 0; left--) parts.push(heap.numbers());
  return parts;
}

export function writeImage(heap: HeapWriter, { id, name, width, height, fields, embedded }: ImageRecord): number {
  heap.id(id);
  heap.text(name);
  heap.count(width);
  heap.count(height);
  heap.count((fields ? FIELDS : 0) | (embedded ? EMBEDDED : 0));
  if (fields) heap.json(fields);
  return heap.commit();
}

export function readImage(heap: HeapReader): ImageRecord {
  const [id, name, width, height, flags] = [heap.id(), heap.text(), heap.count(), heap.count(), heap.count()];
  const fields = flags & FIELDS ? heap.json<Fields>() : undefined;
  return { id, name, width, height, fields, embedded: (flags & EMBEDDED) !== 0 };
}
