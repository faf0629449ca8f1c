import type { Category, ErrorPlace, Id, MasklineError } from '@maskline/core';
import { FindingLog, show } from '../findings.js';
import type { DatasetFormat, DatasetOptions } from '../options.js';
import { Column, References } from './columns.js';
import { HeapWriter } from './heap.js';
import { type AnnotationRecord, type Fields, writeAnnotation } from './records.js';

export interface DraftImage {
  readonly id: Id;
  /** From the images folder, with forward slashes. */
  name: string;
  /** 0 until known. */
  width: number;
  height: number;
  readonly fields?: Fields;
  /** The address of its first error. */
  error?: number;
  /** Set if its file cannot or may not be read, which has then been reported. */
  unreadable?: boolean;
}

/** What a format's reader collects, in any order. Annotations are packed as they come; `buildIndex` joins them. */
export class Draft {
  readonly findings = new FindingLog();
  readonly images: DraftImage[] = [];
  readonly categories: Category[] = [];
  /** The images folder. */
  folder = '';
  /** The format's own word on which keypoints swap. */
  keypointPairs: DatasetOptions['keypointPairs'];
  /** Lets annotations leave out their image and category, where the format has only one of each. */
  singleImage = false;
  /** Annotations seen, good or bad. */
  annotationCount = 0;

  readonly records = new HeapWriter();
  readonly errorRecords = new HeapWriter();
  readonly imageReferences = new References();
  readonly categoryReferences = new References();
  /** By annotation. */
  readonly addresses = new Column(Float64Array);
  readonly imageSlots = new Column(Int32Array);
  readonly categorySlots = new Column(Int32Array);
  /** The first error of each image slot. */
  readonly slotErrors = new Map<number, number>();
  /** The first fault that belongs to no one image. */
  strayError?: MasklineError;

  private masks = 0;
  private crowdMasks = 0;

  constructor(
    public format: DatasetFormat,
    /** The file or folder that messages name. */
    readonly file: string,
    readonly options: DatasetOptions,
  ) {}

  addAnnotation(
    imageId: Id | undefined,
    categoryId: Id | undefined,
    annotation: AnnotationRecord,
    file?: string,
  ): void {
    const { id, keypoints, fields } = annotation;
    let { box, shape } = annotation;
    this.annotationCount++;
    if (box && !(box[2] > box[0] && box[3] > box[1])) {
      const place: ErrorPlace = { file, imageId, annotationId: id };
      const fault = `the box has no area: it runs from ${show(box.slice(0, 2))} to ${show(box.slice(2))}`;
      if (!shape) return this.findings.warn('BOX_DROPPED', `${fault}; the instance is dropped`, place);
      this.findings.warn('BOX_REBUILT', `${fault}; its mask's extent is used`, place);
      box = undefined;
    }
    const crowd = annotation.crowd && !this.options.clearCrowds;
    if (shape || this.options.ignoreMasks) {
      this.masks++;
      if (crowd) this.crowdMasks++;
    }
    if (box && this.options.ignoreMasks) shape = undefined;
    this.addresses.push(writeAnnotation(this.records, { id, crowd, box, shape, keypoints, fields }));
    this.imageSlots.push(this.imageReferences.slotOf(imageId));
    this.categorySlots.push(this.categoryReferences.slotOf(categoryId));
  }

  /** Reports an annotation that cannot be read. Its image, which may come later, is then bad. */
  rejectAnnotation(error: MasklineError): void {
    this.annotationCount++;
    this.findings.error(error);
    const slot = this.imageReferences.slotOf(error.imageId);
    if (!this.slotErrors.has(slot)) this.slotErrors.set(slot, this.storeError(error));
  }

  rejectImage(image: DraftImage, error: MasklineError): void {
    this.findings.error(error);
    image.error ??= this.storeError(error);
  }

  rejectStray(error: MasklineError): void {
    this.findings.error(error);
    this.strayError ??= error;
  }

  /** How many masks there are, if every one is a crowd. Otherwise 0. */
  get onlyCrowds(): number {
    return this.crowdMasks === this.masks ? this.masks : 0;
  }

  private storeError({ code, reason, file, imageId, annotationId, expected, actual }: MasklineError): number {
    this.errorRecords.json({ code, reason, file, imageId, annotationId, expected, actual });
    return this.errorRecords.commit();
  }
}
