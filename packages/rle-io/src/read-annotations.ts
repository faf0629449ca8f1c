import { addInstances, badOption, count, expectNoOtherOptions, fromCocoKeypoints, IDENTITY } from '@maskline/core';
import { locateError, MasklineError, placeOf, stringifyJson, transform, warn } from '@maskline/core';
import type { Box, Id, InstanceInput, Sample, Transform } from '@maskline/core';
import { type Categories, categoryIds, sortIds } from './categories.js';
import { readSegmentation } from './read-segmentation.js';
import { isList, show, type Warn } from './values.js';

/** An annotation as files hold it. Other keys, `area` among them, are not read. */
export interface CocoAnnotationInput {
  readonly id?: Id;
  readonly category_id: Id;
  /** x, y, width and height. */
  readonly bbox?: ArrayLike<number> | null;
  readonly segmentation?: unknown;
  readonly iscrowd?: number | boolean | null;
  readonly keypoints?: ArrayLike<number> | null;
}

export interface ReadAnnotationsOptions {
  /** The file's categories. An instance's label is the index into them, sorted by id. */
  readonly categories: Categories;
  /** For each keypoint, the index of its mirror image. Without it, keypoints cannot be flipped. */
  readonly keypointMirror?: readonly number[];
}

type Annotations = readonly CocoAnnotationInput[];

/** Adds COCO annotations to a sample that has not been moved yet. Repairs are counted in its tally. */
export function addCocoAnnotations(sample: Sample, annotations: Annotations, options: ReadAnnotationsOptions): Sample {
  return createReader('addCocoAnnotations', options)(sample, annotations);
}

/** Adds to each sample the COCO annotations that `lookUp` gives for it. Put it before any transform that moves. */
export function readAnnotations(
  lookUp: (sample: Sample) => Annotations | Promise<Annotations>,
  options: ReadAnnotationsOptions,
): Transform {
  if (typeof lookUp !== 'function') throw badOption('readAnnotations', 'lookUp', 'a function', lookUp);
  const read = createReader('readAnnotations', options);
  return transform('readAnnotations', (sample) => {
    const found = lookUp(sample);
    return found instanceof Promise ? found.then((annotations) => read(sample, annotations)) : read(sample, found);
  });
}

function createReader(
  stage: string,
  { categories, keypointMirror, ...unknown }: ReadAnnotationsOptions,
): (sample: Sample, annotations: Annotations) => Sample {
  expectNoOtherOptions(stage, unknown);
  expectMirror(stage, keypointMirror);
  const labels = new Map(sortIds(categoryIds(stage, categories)).map((id, label) => [id, label]));
  return (sample, annotations) => {
    expectUnmoved(stage, sample);
    if (!isList(annotations)) throw badOption(stage, 'annotations', 'a list, which may be empty', annotations);
    const instances = annotations.flatMap((annotation) => {
      try {
        const instance = readInstance(annotation, sample, labels);
        return instance ? [{ ...instance, keypointMirror: instance.keypoints && keypointMirror }] : [];
      } catch (error) {
        throw locateError(error, { stage, ...placeOf(sample), annotationId: annotation?.id });
      }
    });
    return addInstances(sample, instances);
  };
}

export function expectMirror(stage: string, mirror: readonly number[] | undefined): void {
  if (mirror === undefined || (isList(mirror) && mirror.every((other, point) => mirror[other] === point))) return;
  throw badOption(stage, 'keypointMirror', "for each keypoint, its mirror image's index", mirror);
}

function expectUnmoved(stage: string, sample: Sample): void {
  const { picture } = sample.source;
  const sameSize = sample.width === picture.width && sample.height === picture.height;
  if (sameSize && sample.matrix.every((value, index) => value === IDENTITY[index])) return;
  const reason = 'annotations are in source coordinates, but the sample has been moved; add them before any transform';
  throw new MasklineError('ALREADY_MOVED', reason, { stage, ...placeOf(sample), kind: 'usage' });
}

function readInstance(
  annotation: CocoAnnotationInput,
  sample: Sample,
  labels: ReadonlyMap<Id, number>,
): InstanceInput | undefined {
  const { id, category_id: categoryId, bbox, segmentation, iscrowd } = annotation;
  const { tally } = sample.context;
  const note: Warn = (code, message) => {
    warn(tally, code, `${message} (${sample.source.file}, annotation ${stringifyJson(id)})`);
  };
  const label = labels.get(categoryId);
  if (label === undefined) {
    const reason = `category ${show(categoryId)} is not among the ${labels.size} categories given`;
    throw new MasklineError('UNKNOWN_CATEGORY', reason, { actual: categoryId });
  }
  const shape = readSegmentation(segmentation, sample, note);
  const box = readBox(bbox);
  if (!box && !shape) {
    note('BOX_DROPPED', 'the annotation has no mask and no box with an area, and is dropped');
    count(tally.droppedInstances, 'empty-box');
    return undefined;
  }
  if (!box && bbox?.length) note('BOX_REBUILT', 'the box has no area, and is rebuilt from the mask');
  return { id, label, categoryId, crowd: readCrowd(iscrowd), box, shape, keypoints: readKeypoints(annotation) };
}

const isNumbers = (list: unknown): list is ArrayLike<number> => isList(list) && Array.from(list).every(Number.isFinite);

function readBox(bbox: unknown): Box | undefined {
  if (bbox === undefined || bbox === null || (isList(bbox) && bbox.length === 0)) return undefined;
  if (!isNumbers(bbox) || bbox.length !== 4) {
    const actual = isList(bbox) && bbox.length === 4 ? `[${Array.from(bbox, show).join(', ')}]` : show(bbox);
    throw new MasklineError('BAD_BOX', `bbox must be four finite numbers, but is ${actual}`, { actual });
  }
  return bbox[2] > 0 && bbox[3] > 0 ? [bbox[0], bbox[1], bbox[0] + bbox[2], bbox[1] + bbox[3]] : undefined;
}

function readCrowd(iscrowd: unknown): boolean {
  if (iscrowd === 1 || iscrowd === true) return true;
  if (iscrowd === 0 || iscrowd === false || iscrowd === undefined || iscrowd === null) return false;
  throw new MasklineError('BAD_CROWD', `iscrowd must be 0 or 1, but is ${show(iscrowd)}`, { actual: iscrowd });
}

function readKeypoints({ keypoints }: CocoAnnotationInput): number[] | undefined {
  if (keypoints === undefined || keypoints === null || keypoints.length === 0) return undefined;
  if (isNumbers(keypoints) && keypoints.length % 3 === 0) return fromCocoKeypoints(keypoints);
  throw new MasklineError('BAD_KEYPOINTS', 'keypoints must be finite numbers in threes: x, y, visibility', {
    actual: keypoints,
  });
}
