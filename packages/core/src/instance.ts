import { polygonExtent, runsBox } from '@maskline/masks';
import { argumentError, isMasklineError, MasklineError } from './errors.js';
import { type Box, clipBox, IDENTITY, type Size } from './geometry.js';
import type { Id } from './ids.js';
import { fillMask, type Mask, type Shape } from './mask.js';
import type { Outline } from './outline.js';

/** One object. All that belongs to it is in this record, so nothing can fall out of step. */
export interface Instance {
  /** The annotation's id in its source. */
  readonly id: Id;
  /** The index into the dataset's categories. */
  readonly label: number;
  readonly categoryId: Id;
  readonly crowd: boolean;
  /**
   * A region, such as the sky or a segment of a class map, and not one object. Box filters and pastes leave it alone.
   * With `crowd` it is void: pixels that are not labelled. Void's label means nothing, and it must never show up as a
   * class, a box or a count.
   */
  readonly stuff?: boolean;
  /** Inside the sample. */
  readonly box: Box;
  /** The share of the box's area that crops have left, from 0 to 1. A turn that cuts nothing leaves it as it is. */
  readonly visibility: number;
  readonly mask?: Mask;
  /** If set, settling replaces the box by the mask's extent. */
  readonly boxFromMask?: boolean;
  /** A rotated box, as the x and y of four corners. They are moved but never clipped, so they may lie outside. */
  readonly corners?: readonly number[];
  /** x, y and COCO's visibility flag for each point, in continuous coordinates. Unlabelled points are 0, 0, 0. */
  readonly keypoints?: readonly number[];
  /** For each keypoint, the index of its mirror image. Without it, an instance with keypoints cannot be mirrored. */
  readonly keypointMirror?: readonly number[];
  /** The user's own, carried along unchanged. */
  readonly fields?: Readonly<Record<string, unknown>>;
  /** Shared by the views of one sample, so that the instance counts as dropped only when the last of them drops it. */
  readonly views?: ViewCount;
}

/** Like a tally, it changes in place. */
export interface ViewCount {
  /** The views that still have the instance. */
  left: number;
  /** Why it went from the first view that showed any of it. */
  reason?: string;
  /** For views of a view. */
  readonly outer?: ViewCount;
}

export interface InstanceInput extends Pick<
  Instance,
  'label' | 'corners' | 'stuff' | 'keypoints' | 'keypointMirror' | 'fields'
> {
  /** Default: the position in the list. */
  readonly id?: Id;
  /** Default: the label. */
  readonly categoryId?: Id;
  readonly crowd?: boolean;
  /** Default: the extent of the shape, or else of the corners. */
  readonly box?: Box;
  readonly shape?: Shape;
}

/** Whether the instance only marks pixels as not labelled. */
export const isVoid = ({ stuff, crowd }: Pick<Instance, 'stuff' | 'crowd'>): boolean => stuff === true && crowd;

export function createInstance(input: InstanceInput, position: number, size: Size, canvas: Outline): Instance {
  const { id = position, label, categoryId = label, crowd = false, shape, keypoints, keypointMirror, fields } = input;
  checkInput(input, id, size);
  const mask = shape && { shape, matrix: IDENTITY, clip: canvas, occluders: [] };
  const { corners } = input;
  const box = input.box ?? (mask && extentOf(mask, size, id)) ?? (corners ? polygonExtent([corners]) : [0, 0, 0, 0]);
  return {
    id,
    label,
    categoryId,
    crowd,
    ...(input.stuff && { stuff: true }),
    box: clipBox(box, size),
    visibility: 1,
    mask,
    corners,
    keypoints,
    keypointMirror,
    fields,
  };
}

function extentOf(mask: Mask, size: Size, annotationId: Id): Box | undefined {
  try {
    return runsBox(fillMask(mask, size));
  } catch (error) {
    if (!isMasklineError(error) || error.kind !== 'data') throw error;
    const { code, reason, expected, actual } = error;
    throw argumentError(new MasklineError(code, reason, { annotationId, expected, actual }));
  }
}

function checkInput(
  { label, box, shape, corners, keypoints, keypointMirror }: InstanceInput,
  id: Id,
  size: Size,
): void {
  const refuse = (code: string, reason: string, actual?: unknown): never => {
    throw argumentError(new MasklineError(code, reason, { annotationId: id, actual }));
  };
  if (!Number.isInteger(label) || label < 0) refuse('BAD_LABEL', `label ${label} is not an integer from 0`, label);
  if (!box && !shape && !corners) refuse('BAD_BOX', 'an instance needs a box or a shape');
  if (corners && (corners.length !== 8 || !corners.every(Number.isFinite))) {
    refuse('BAD_BOX', `corners are eight finite numbers, not ${corners.join(', ')}`, corners);
  }
  if (box && (box.length !== 4 || !box.every(Number.isFinite))) {
    refuse('BAD_BOX', `a box is four finite numbers, not ${box.join(', ')}`, box);
  }
  if (shape && 'counts' in shape && (shape.width !== size.width || shape.height !== size.height)) {
    const sizes = `${shape.width}x${shape.height}, but the image is ${size.width}x${size.height}`;
    refuse('SIZE_MISMATCH', `the mask is ${sizes}`, [shape.width, shape.height]);
  }
  if (keypoints && (keypoints.length % 3 !== 0 || !keypoints.every(Number.isFinite))) {
    refuse('BAD_KEYPOINTS', 'keypoints are finite numbers in threes: x, y, visibility', keypoints);
  }
  if (keypoints && keypointMirror && keypointMirror.length * 3 !== keypoints.length) {
    const counts = `${keypoints.length / 3} keypoints, but mirror pairs for ${keypointMirror.length}`;
    // Whoever passes it on, this is an annotation that disagrees with its category.
    const details = { annotationId: id, actual: keypoints.length / 3 };
    throw new MasklineError('BAD_KEYPOINTS', `the instance has ${counts}`, details);
  }
}
