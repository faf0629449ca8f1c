import type { Box, Category, Id, MasklineError } from '@maskline/core';
import { type CaseListener, FindingLog, show } from '../findings.js';
import type { MapDraft } from '../maps/draft.js';
import { FieldPicker } from '../named-fields.js';
import type { DatasetFormat, DatasetOptions } from '../options.js';
import { Column, References } from './columns.js';
import { CornerColumn } from './corners.js';
import { addressAfter, HeapWriter } from './heap.js';
import { type AnnotationRecord, type Fields, writeAnnotation } from './records.js';
import { type Measures, StatedColumns } from './stated.js';

export interface DraftImage {
  readonly id: Id;
  /** From the images folder, with forward slashes. */
  name: string;
  /** Where the file was found under another name: the one that the annotations give. */
  writtenName?: string;
  /** Set if `name` is that of a LabelMe file, which holds the image. */
  embedded?: boolean;
  /** 0 until known. */
  width: number;
  height: number;
  readonly fields?: Fields;
  /** The address of its first error. */
  error?: number;
  /** Set if its file cannot or may not be read, which has then been reported. */
  unreadable?: boolean;
  /** The EXIF orientation that was applied with no declared size to confirm it. */
  unconfirmedTurn?: number;
}

export interface Annotation extends AnnotationRecord {
  /** A rotated box's four corners, as x, y pairs. They are not hashed, and come beside a box or a shape. */
  readonly corners?: readonly number[];
  /** For scoring. They are not hashed. */
  readonly measures?: Measures;
  /** Marked as difficult, or to be ignored. */
  readonly difficult?: boolean;
  /** Where reading turned or sorted the box, or found an outline for it: the box as written, and any other mask. */
  readonly written?: Pick<AnnotationRecord, 'box' | 'shape'>;
}

const hasArea = (box: Box): boolean => box[2] > box[0] && box[3] > box[1];

/** What a format's reader collects, in any order. Annotations are packed as they come; `buildIndex` joins them. */
export class Draft {
  readonly findings: FindingLog;
  readonly images: DraftImage[] = [];
  categories: Category[] = [];
  /** `numbers` and `names` are all that the annotations show. For `names`, the name stands in for the id. */
  categoriesAre: 'listed' | 'numbers' | 'names' = 'listed';
  /** Whether `categories` is in label order already, and must not be sorted by id. */
  categoriesInOrder = false;
  /** The categories that the split has by itself, if it got more or better ones from elsewhere. */
  ownCategories?: readonly Category[];
  /** The split's name, if anything gives it one. */
  split?: string;
  /** The images folder. */
  folder = '';
  /** The format's own word on which keypoints swap. */
  keypointPairs: DatasetOptions['keypointPairs'];
  /** Lets annotations leave out their image and category, where the format has only one of each. */
  singleImage = false;
  /** Where the masks stay in PNGs until their sample is read. */
  maps?: MapDraft;
  /** Annotations seen, good or bad. */
  annotationCount = 0;

  readonly records = new HeapWriter();
  /** Records to use in place of those as written. They are kept apart, so that they do not change the fingerprint. */
  readonly corrections = new HeapWriter();
  readonly errorRecords = new HeapWriter();
  readonly imageReferences = new References();
  readonly categoryReferences = new References();
  /** The place in `corrections`, by annotation. */
  readonly correctedAddresses = new Map<number, number>();
  /** By annotation. The place in `records` is -1 for one that only a correction makes usable. */
  readonly addresses = new Column(Float64Array);
  readonly imageSlots = new Column(Int32Array);
  readonly categorySlots = new Column(Int32Array);
  readonly corners = new CornerColumn();
  readonly stated = new StatedColumns();
  /** The first error of each image slot. */
  readonly slotErrors = new Map<number, number>();
  /** The images with an annotation that has neither box nor mask. The fingerprint counts them among the bad ones. */
  readonly incompleteImages = new Set<string>();
  /** The first fault that belongs to no one image. */
  strayError?: MasklineError;

  readonly fields: FieldPicker;
  readonly imageFields: FieldPicker;

  private masks = 0;
  private crowdMasks = 0;

  constructor(
    public format: DatasetFormat,
    /** The file or folder that messages name. */
    readonly file: string,
    readonly options: DatasetOptions & { readonly onCase?: CaseListener },
  ) {
    this.findings = new FindingLog(options.onCase);
    this.fields = new FieldPicker('fields', options.fields);
    this.imageFields = new FieldPicker('imageFields', options.imageFields);
  }

  addAnnotation(imageId: Id | undefined, categoryId: Id | undefined, annotation: Annotation, file?: string): void {
    const { id, box, shape, difficult, written } = annotation;
    const { options } = this;
    this.annotationCount++;
    if (difficult && options.difficult === 'drop') return;
    if (box && !hasArea(box)) {
      const place = { file, imageId, annotationId: id };
      const fault = `the box has no area: it runs from ${show(box.slice(0, 2))} to ${show(box.slice(2))}`;
      if (!shape) return this.findings.warn('BOX_DROPPED', `${fault}; the instance is dropped`, place);
      this.findings.warn('BOX_REBUILT', `${fault}; its mask's extent is used`, place);
    }
    const crowd = (annotation.crowd || (difficult === true && options.difficult === 'crowd')) && !options.clearCrowds;
    if (shape || options.ignoreMasks) {
      this.masks++;
      if (crowd && annotation.crowd) this.crowdMasks++;
    }
    if (annotation.corners) this.corners.add(this.addresses.length, annotation.corners);
    if (annotation.measures) this.stated.add(this.addresses.length, annotation.measures);
    if (written) this.correctedAddresses.set(this.addresses.length, this.store(this.corrections, annotation, crowd));
    this.addresses.push(this.store(this.records, written ? { ...annotation, ...written } : annotation, crowd));
    this.imageSlots.push(this.imageReferences.slotOf(imageId));
    this.categorySlots.push(this.categoryReferences.slotOf(categoryId));
  }

  /** Where an annotation's record lies among `blocks`. */
  addressOf(annotation: number): number {
    const corrected = this.correctedAddresses.size > 0 ? this.correctedAddresses.get(annotation) : undefined;
    return corrected === undefined ? this.addresses.at(annotation) : addressAfter(this.records, corrected);
  }

  get blocks(): SharedArrayBuffer[] {
    return [...this.records.blocks, ...this.corrections.blocks];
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

  private store(heap: HeapWriter, annotation: AnnotationRecord, crowd: boolean): number {
    const { id, keypoints, fields } = annotation;
    const box = annotation.box && hasArea(annotation.box) ? annotation.box : undefined;
    const shape = box && this.options.ignoreMasks ? undefined : annotation.shape;
    return box || shape ? writeAnnotation(heap, { id, crowd, box, shape, keypoints, fields }) : -1;
  }

  private storeError({ code, reason, file, imageId, annotationId, expected, actual }: MasklineError): number {
    this.errorRecords.json({ code, reason, file, imageId, annotationId, expected, actual });
    return this.errorRecords.commit();
  }
}
