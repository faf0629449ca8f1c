// Reads and checks the parts of one result.
import { type Id, MasklineError, type Size } from '@maskline/core';
import { toId, toNumber } from '@maskline/core/plugin';
import { createRuns, fillPolygons, runsBox } from '@maskline/masks';
import { readSegmentation } from '@maskline/rle-io';
import { isList } from '@maskline/rle-io/engine';
import { runsOf } from './images.js';
import { type MeasuredMask, measureMask, type Xywh } from './similarity.js';
import { show } from './values.js';

/** One entry of a COCO results file, in the source image's pixels. */
export interface ResultInput {
  readonly image_id: Id;
  readonly category_id: Id;
  readonly score: number;
  /** x, y, width and height. */
  readonly bbox?: ArrayLike<number>;
  /** An RLE, compressed or not, or polygons. */
  readonly segmentation?: unknown;
  /** x, y and a third number, which is not read, for each point. */
  readonly keypoints?: ArrayLike<number>;
}

export type Geometry = 'bbox' | 'segmentation' | 'keypoints';

export function badResult(key: string, expected: string, actual: unknown): MasklineError {
  return new MasklineError('BAD_RESULT', `${key} must be ${expected}, but is ${show(actual)}`, {
    expected,
    actual: show(actual),
  });
}

export function readId(result: ResultInput, key: 'image_id' | 'category_id'): Id {
  const id = toId(result[key]);
  if (id === undefined) throw badResult(key, 'a number or a string', result[key]);
  return id;
}

export function readScore({ score }: ResultInput): number {
  const value = toNumber(score);
  if (!Number.isFinite(value)) throw badResult('score', 'a finite number', score);
  return value;
}

/** Null and an empty list are how tools write "none". */
const isGiven = (value: unknown): boolean => value != null && (value as { length?: number }).length !== 0;

/** Each part is read when it is first asked for, so a mask costs nothing where boxes are compared. */
export class ResultGeometry {
  private knownBox?: Xywh;
  private knownMask?: MeasuredMask;

  constructor(
    private readonly result: ResultInput,
    private readonly size: Size,
  ) {}

  has(part: Geometry): boolean {
    return isGiven(this.result[part]);
  }

  /** What pycocotools measures a result by. */
  get main(): Geometry {
    if (this.has('bbox')) return 'bbox';
    if (this.has('segmentation')) return 'segmentation';
    if (this.has('keypoints')) return 'keypoints';
    // An empty mask has no polygons.
    if (isList(this.result.segmentation)) return 'segmentation';
    const keys = Object.keys(this.result).join(', ');
    throw new MasklineError('BAD_RESULT', `there is no bbox, segmentation or keypoints; the keys are ${keys}`);
  }

  areaBy(part: Geometry): number {
    const own = this.has(part) ? part : this.main;
    if (own === 'segmentation') return this.mask.area;
    const box = own === 'bbox' ? this.box : this.keypointExtent();
    return box[2] * box[3];
  }

  /** Its own, or else the extent of its mask or keypoints. */
  get box(): Xywh {
    return (this.knownBox ??= this.readBox());
  }

  /** Its own, or with no segmentation at all, its box. */
  get mask(): MeasuredMask {
    return (this.knownMask ??= this.readMask());
  }

  keypoints(count?: number): number[] {
    const { keypoints } = this.result;
    const length = isList(keypoints) ? keypoints.length : 0;
    if (!keypoints || length === 0 || (count === undefined ? length % 3 !== 0 : length !== 3 * count)) {
      const numbers = count === undefined ? 'numbers' : `${3 * count} numbers`;
      throw badResult('keypoints', `a flat list of ${numbers}: x, y and a score for each point`, keypoints);
    }
    const numbers = Array.from(keypoints, toNumber);
    const bad = numbers.findIndex((value, i) => i % 3 !== 2 && !Number.isFinite(value));
    if (bad >= 0) throw badResult(`keypoints[${bad}]`, 'a finite number', keypoints[bad]);
    return numbers;
  }

  private readBox(): Xywh {
    const { main } = this;
    if (main === 'keypoints') return this.keypointExtent();
    if (main === 'segmentation') {
      const [left, top, right, bottom] = runsBox(this.mask.runs) ?? [0, 0, 0, 0];
      return [left, top, right - left, bottom - top];
    }
    const { bbox } = this.result;
    if (isList(bbox) && bbox.length === 4) {
      const box = [toNumber(bbox[0]), toNumber(bbox[1]), toNumber(bbox[2]), toNumber(bbox[3])];
      if (Number.isFinite(box[0] + box[1] + box[2] * box[3])) return box;
    }
    throw badResult('bbox', 'four finite numbers: x, y, width, height', bbox);
  }

  private readMask(): MeasuredMask {
    const { result, size } = this;
    if (result.segmentation == null) {
      const [x, y, width, height] = Array.from(this.box);
      return measureMask(fillPolygons([[x, y, x, y + height, x + width, y + height, x + width, y]], size));
    }
    const shape = readSegmentation(result.segmentation, size, refuseShortRuns);
    return measureMask(shape ? runsOf(shape, size) : createRuns([], size));
  }

  private keypointExtent(): Xywh {
    const numbers = this.keypoints();
    const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, i) => i % 3 === axis));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
  }
}

/** From a model, these are the runs of a smaller mask with the image's size written beside them. */
function refuseShortRuns(code: string, message: string): void {
  if (code !== 'SHORT_RUNS') return;
  throw new MasklineError('SIZE_MISMATCH', `${message.split(';')[0]}; encode the mask at the size of its image`);
}
