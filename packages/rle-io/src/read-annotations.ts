import { addInstances, IDENTITY, MasklineError, stringifyJson, transform } from '@maskline/core';
import type { Id, InstanceInput, Sample, Transform } from '@maskline/core';
import { badOption, count, expectNoOtherOptions, locateError, placeOf, warn } from '@maskline/core/plugin';
import { type Categories, categoryFinder, categoryIds, type FindCategory } from './categories.js';
import { isSortedById, type LabelOrder } from './categories.js';
import { hasArea, readCocoAnnotation } from './read-annotation.js';
import { isList, type Warn } from './values.js';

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
  /** A file's categories, or `dataset.categories`. An instance's label is the index into them. */
  readonly categories: Categories;
  /** `id` sorts `categories` first, as a dataset does unless it is pinned. Default `listed`. */
  readonly labelOrder?: LabelOrder;
  /** For each keypoint, the index of its mirror image. Without it, keypoints cannot be flipped. */
  readonly keypointMirror?: readonly number[];
}

type Annotations = readonly CocoAnnotationInput[];

const ORDER_ADVICE =
  'the categories are not sorted by id, and labels follow the list; ' +
  "pass `labelOrder: 'listed'` if that is meant, or `labelOrder: 'id'` to sort them";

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
  { categories, labelOrder, keypointMirror, ...unknown }: ReadAnnotationsOptions,
): (sample: Sample, annotations: Annotations) => Sample {
  expectNoOtherOptions(stage, unknown);
  expectMirror(stage, keypointMirror);
  const ids = categoryIds(stage, categories, labelOrder);
  const findCategory = categoryFinder(ids);
  // The list may be pinned on purpose, or be a file's whose labels should match those of a dataset.
  const orderInDoubt = labelOrder === undefined && !isSortedById(ids);
  return (sample, annotations) => {
    expectUnmoved(stage, sample);
    if (!isList(annotations)) throw badOption(stage, 'annotations', 'a list, which may be empty', annotations);
    if (orderInDoubt) warn(sample.context.tally, 'CATEGORY_ORDER', ORDER_ADVICE);
    const instances = annotations.flatMap((annotation) => {
      try {
        const instance = readInstance(annotation, sample, findCategory);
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
  findCategory: FindCategory,
): InstanceInput | undefined {
  const { tally } = sample.context;
  const note: Warn = (code, message) => {
    warn(tally, code, `${message} (${sample.source.file}, annotation ${stringifyJson(annotation.id)})`);
  };
  const { id, categoryId, crowd, box, shape, corners, keypoints } = readCocoAnnotation(annotation, {
    size: sample,
    warn: note,
  });
  const sound = box && hasArea(box) ? box : undefined;
  if (!sound && !shape) {
    note('BOX_DROPPED', 'the annotation has no mask and no box with an area, and is dropped');
    count(tally.droppedInstances, 'empty-box');
    return undefined;
  }
  if (box && !sound) note('BOX_REBUILT', 'the box has no area, and is rebuilt from the mask');
  return { id, ...findCategory(categoryId, note), crowd, box: sound, shape, corners, keypoints };
}
