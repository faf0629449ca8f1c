// Puts a record's boxes, masks and keypoints into the form of a COCO annotation, whose reader checks them.
import { type BoxFormat, MasklineError, type Size } from '@maskline/core';
import { polygonExtent } from '@maskline/masks';
import { type CocoInstance, readCocoAnnotation } from '@maskline/rle-io';
import { type FindingLog, show } from '../findings.js';
import { badRecord, type Cells, isMissing } from './cells.js';

const PIXEL_FORMATS = ['xyxy', 'xywh', 'cxcywh'] as const;
export const BOX_FORMATS = PIXEL_FORMATS.flatMap((format) => [format, `relative-${format}` as const]);

/** A sound relative box may overhang, but not by a whole image. */
const MAX_FRACTION = 2;
const OVERHANG_PIXELS = 2;
const DOUBTFUL_SHARE = 0.2;

const isPoint = (value: unknown): value is unknown[] => Array.isArray(value) && value.length === 2;
const isPoints = (value: unknown): value is unknown[][] =>
  Array.isArray(value) && value.length > 0 && value.every(isPoint);

/** A polygon may be one part or several, and a part flat or a list of points. */
function toSegmentation(mask: unknown): unknown {
  if (!Array.isArray(mask)) return isMissing(mask) ? undefined : mask;
  const isOnePart = typeof mask[0] === 'number' || (isPoints(mask) && typeof mask[0][0] === 'number');
  return (isOnePart ? [mask] : mask).map((part: unknown) => (isPoints(part) ? part.flat() : part));
}

/** A point without a visibility is visible, or unlabelled if its place is missing. */
function toTriples(keypoints: unknown): unknown {
  if (!Array.isArray(keypoints)) return isMissing(keypoints) ? undefined : keypoints;
  if (isPoints(keypoints)) return keypoints.flatMap((point) => (point.every(isMissing) ? [0, 0, 0] : [...point, 2]));
  return keypoints.every((point) => Array.isArray(point) && point.length === 3) ? keypoints.flat() : keypoints;
}

const toBox = (box: unknown): unknown =>
  isMissing(box) || (Array.isArray(box) && box.every(isMissing)) ? undefined : box;

/** A left join gives an image without instances one whose cells are all empty. */
export const isBlank = ({ boxes, labels, masks }: Cells): boolean =>
  toBox(boxes) === undefined && isMissing(labels) && isMissing(masks);

/** Who has relative boxes may well have relative points too. */
function expectPixels(shape: CocoInstance['shape'], keypoints: readonly number[] = []): void {
  const polygons = shape && !('counts' in shape) ? polygonExtent(shape) : [];
  for (const [name, coordinates] of Object.entries({ polygons, keypoints: keypoints.filter((_, at) => at % 3 < 2) })) {
    const most = Math.max(...coordinates);
    if (most > 0 && most <= 1) throw badRecord(`${name} must be in pixels, also where boxes are relative`);
  }
}

/** Reads instances, and at the end judges whether their boxes look like the format that was stated. */
export class GeometryReader {
  private readonly isRelative: boolean;
  private readonly boxFormat: (typeof PIXEL_FORMATS)[number];
  private readonly counts = { boxes: 0, tiny: 0, overhanging: 0 };

  constructor(
    private readonly format: BoxFormat,
    private readonly ignoreMasks?: boolean,
  ) {
    this.isRelative = format.startsWith('relative-');
    this.boxFormat = format.replace('relative-', '') as typeof this.boxFormat;
  }

  read(cells: Cells, size: Size, warn: (code: string, message: string) => void): CocoInstance {
    const { boxFormat, ignoreMasks } = this;
    const triples = toTriples(cells.keypoints);
    const annotation = {
      bbox: this.inPixels(toBox(cells.boxes), size),
      segmentation: toSegmentation(cells.masks),
      keypoints: triples,
      iscrowd: isMissing(cells.crowd) ? 0 : cells.crowd,
    };
    const read = readCocoAnnotation(annotation, { size, boxFormat, ignoreMasks, warn });
    const { box, shape } = read;
    if (!box && !shape) throw new MasklineError('BAD_BOX', 'there is neither a box nor a mask');
    if (box && (box[2] < box[0] || box[3] < box[1])) throw this.misfit(cells.boxes, 'has a negative size');
    if (box) {
      this.counts.boxes++;
      if (Math.max(...box) <= MAX_FRACTION && size.width > 8) this.counts.tiny++;
      const overhang = Math.max(-box[0], -box[1], box[2] - size.width, box[3] - size.height);
      if (overhang > OVERHANG_PIXELS) this.counts.overhanging++;
    }
    // Unlike COCO's, these are continuous already, so the reader's half pixel is not wanted.
    const keypoints = read.keypoints?.map((value, at, all) =>
      all[at - (at % 3) + 2] > 0 && at % 3 < 2 ? Number((triples as unknown[])[at]) : value,
    );
    if (this.isRelative) expectPixels(shape, keypoints);
    return { ...read, keypoints };
  }

  report(findings: FindingLog): void {
    const { boxes, tiny, overhanging } = this.counts;
    const fault =
      (tiny > 0 && tiny === boxes && 'every box lies in the first two pixels of its image') ||
      (overhanging > DOUBTFUL_SHARE * boxes && `${overhanging} of ${boxes} boxes reach past their image`);
    if (fault) findings.warn('DOUBTFUL_BOXES', `read as ${this.format}, ${fault}`);
  }

  private inPixels(box: unknown, { width, height }: Size): unknown {
    if (!this.isRelative || !Array.isArray(box)) return box;
    return box.map((value: unknown, at) => {
      const fraction = typeof value === 'string' && value.trim() ? Number(value) : value;
      if (typeof fraction !== 'number') return value;
      if (Math.abs(fraction) > MAX_FRACTION) throw this.misfit(box, 'is far larger than its image');
      return fraction * (at % 2 === 0 ? width : height);
    });
  }

  private misfit(box: unknown, fault: string): MasklineError {
    const reason = `read as ${this.format}, the box ${show(box)} ${fault}; check the box format that was stated`;
    return new MasklineError('BAD_BOX', reason, { actual: box });
  }
}
