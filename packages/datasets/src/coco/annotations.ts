import { type Id, MasklineError } from '@maskline/core';
import { toFlag, toId } from '@maskline/core/plugin';
import { readCocoAnnotation } from '@maskline/rle-io';
import { dataFault } from '../faults.js';
import { show, showSome } from '../findings.js';
import { isObject } from '../options.js';
import type { Draft } from '../store/draft.js';
import { BoxEvidence } from './box-evidence.js';
import { flatAnnotation, measuresOf } from './stated.js';

/** Takes the entries of `annotations`, and at the end judges what only the whole file can show. */
export class CocoAnnotations {
  private readonly boxes = new BoxEvidence();
  /** The annotations with neither box nor mask, and the keys of the first. */
  private readonly bare: { imageId?: Id; annotationId: Id }[] = [];
  private bareKeys?: string[];

  constructor(private readonly draft: Draft) {}

  add(entry: unknown, file = this.draft.file): void {
    const { draft } = this;
    const { options, findings } = draft;
    // One without an id is named by its place in the list, from 1.
    const position = draft.annotationCount + 1;
    if (!isObject(entry)) {
      draft.annotationCount++;
      const reason = `annotation number ${position} must be an object, but is ${show(entry)}`;
      return draft.rejectStray(new MasklineError('BAD_ANNOTATION', reason, { file }));
    }
    const id = toId(entry.id) ?? position;
    const imageId = toId(entry.image_id);
    try {
      const warn = (code: string, message: string): void => findings.warn(code, message, { imageId, annotationId: id });
      // The image may come later in the file, so it is joining that compares its size with an RLE's.
      const { ignoreMasks, boxFormat } = options;
      const read = readCocoAnnotation(entry, { ignoreMasks, boxFormat, warn });
      const { crowd, box, shape, corners, keypoints, unturnedBox } = read;
      if (!box && !shape) {
        draft.annotationCount++;
        this.bareKeys ??= Object.keys(entry);
        this.bare.push({ imageId, annotationId: id });
        return;
      }
      if (box && !unturnedBox && !boxFormat) this.boxes.add(imageId, box, shape, entry);
      const ignored = entry.ignore !== undefined && toFlag(entry.ignore) === true;
      if (ignored && !crowd && !options.difficult) {
        warn('IGNORE_FLAG', 'the annotation is marked with ignore, but is loaded as an ordinary instance');
      }
      const difficult = ignored || (entry.difficult !== undefined && toFlag(entry.difficult));
      const fields = draft.fields.pick(entry);
      const written = unturnedBox && { box: unturnedBox, shape: undefined };
      const measures = measuresOf(entry, read, boxFormat);
      const isFlat = box && !shape && !(box[2] > box[0] && box[3] > box[1]);
      if (isFlat && !(difficult && options.difficult)) draft.stated.flat.push(flatAnnotation(entry, read, id, imageId));
      const annotation = { id, crowd, box, shape, corners, keypoints, fields, difficult, written, measures };
      draft.addAnnotation(imageId, read.categoryId, annotation);
    } catch (error) {
      draft.rejectAnnotation(dataFault(error, { file, imageId, annotationId: id }));
    }
  }

  /** Needs the images' sizes. */
  finish(): void {
    const { draft, bare, bareKeys = [] } = this;
    this.boxes.report(draft);
    const fault = 'the annotation has neither a bbox nor a segmentation';
    // Where most are so, the boxes are under another key, and dropping them would leave the images without labels.
    const areMost = 2 * bare.length > draft.annotationCount;
    const reason = `${fault}, as most in the file; the first has the keys ${showSome(bareKeys.map(show))}`;
    if (areMost) draft.annotationCount -= bare.length;
    for (const place of bare) {
      draft.incompleteImages.add(String(place.imageId));
      if (areMost) draft.rejectAnnotation(new MasklineError('BAD_BOX', reason, { file: draft.file, ...place }));
      else draft.findings.warn('BOX_DROPPED', `${fault}, and is dropped`, place);
    }
  }
}
