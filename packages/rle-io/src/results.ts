import { type BatchFormat, type BoxFormat, type Id, invert, MasklineError, type Size } from '@maskline/core';
import type { Matrix, Tally } from '@maskline/core';
import { clipBox, expectBetween, expectNoOtherOptions, expectOneOf, locateError } from '@maskline/core/plugin';
import { count, isWarped, movePoint, toCocoKeypoints } from '@maskline/core/plugin';
import { polygonExtent, rectangleCorners } from '@maskline/masks';
import { type Categories, categoryIds, type LabelOrder } from './categories.js';
import { badPrediction, type BatchGeometry, expectFinite, type Frame, type Prediction } from './predictions.js';
import type { RotatedPrediction } from './predictions.js';
import { expectMirror } from './read-annotations.js';
import { boxOnSource, extentOf, readBoxes } from './result-boxes.js';
import { masksOnSource } from './result-masks.js';
import { readRotatedBoxes } from './result-rotated-boxes.js';
import { toXywh } from './write-annotations.js';
import { FORMS, resultSegmentation, type SegmentationForm, type SegmentationIn } from './write-segmentation.js';

const BOX_FORMATS = ['xyxy', 'xywh', 'cxcywh'].flatMap((format) => [format, `relative-${format}`]);

/** One entry of a COCO results file, in the source image's coordinates. */
export interface CocoResult<Form extends SegmentationForm = 'compressed-rle'> {
  image_id: Id;
  category_id: Id;
  score: number;
  /** x, y, width and height. */
  bbox: [number, number, number, number];
  /** Centre x and y, long side, short side and angle, as a batch has them. Not clipped, and no part of COCO's format. */
  rotated_box?: [number, number, number, number, number];
  segmentation?: SegmentationIn<Form>;
  keypoints?: number[];
}

export interface CocoResultsOptions<Form extends SegmentationForm = 'compressed-rle'> {
  /** `dataset.categories`, or the list that the annotations were read with. Needed unless the labels are ids. */
  readonly categories?: Categories;
  /** `id` sorts `categories` first. Give what reading was given. Default `listed`. */
  readonly labelOrder?: LabelOrder;
  /** The format of the predicted boxes. Default: the batch's. */
  readonly boxes?: BoxFormat;
  /** What the predicted labels count. Default: the batch's. */
  readonly labels?: BatchFormat['labels'];
  /** A pixel is foreground where its probability is above this. Default 0.5. */
  readonly maskThreshold?: number;
  /** How masks are written: `compressed-rle` (the default), `rle` or `polygons`. */
  readonly form?: Form;
  /** For each keypoint, the index of its mirror image. Needed only where the pipeline flipped the image. */
  readonly keypointMirror?: readonly number[];
  /** From `createTally()`. Detections that are dropped are counted in it, as `empty-box`. */
  readonly tally?: Tally;
}

/**
 * Maps the predictions for each image of a batch back to its source, with the source's image and category ids.
 * A box with no area within the image is rebuilt from the mask or the keypoints, or else its detection is dropped.
 */
export function toCocoResults<Form extends SegmentationForm = 'compressed-rle'>(
  geometry: BatchGeometry,
  predictions: readonly (Prediction | RotatedPrediction)[],
  options: CocoResultsOptions<Form> = {},
): CocoResult<Form>[] {
  return resultsByImage('toCocoResults', geometry, predictions, options).flatMap(({ results }) => results);
}

export function resultsByImage<Form extends SegmentationForm>(
  stage: string,
  geometry: BatchGeometry,
  predictions: readonly (Prediction | RotatedPrediction)[],
  options: CocoResultsOptions<Form>,
): { frame: Frame; results: CocoResult<Form>[] }[] {
  const { format, imageIds } = geometry;
  const { categories, labelOrder, boxes = format.boxes, labels = format.labels, ...others } = options;
  const { maskThreshold = 0.5, form, keypointMirror, tally, ...unknown } = others;
  expectNoOtherOptions(stage, unknown);
  expectOneOf(stage, 'boxes', boxes, BOX_FORMATS);
  expectOneOf(stage, 'labels', labels, ['index', 'from-one', 'id']);
  expectBetween(stage, 'maskThreshold', maskThreshold, 0, 1);
  expectOneOf(stage, 'form', form ?? 'compressed-rle', FORMS);
  expectMirror(stage, keypointMirror);
  if (predictions.length !== imageIds.length) {
    throw badPrediction('the number of predictions, one for each image,', imageIds.length, predictions.length, stage);
  }
  const categoryOf = categoryLookUp(stage, labels, categories, labelOrder);

  return predictions.map((prediction, image) => {
    try {
      const frame = frameOf(geometry, image);
      const rotated = readRotatedBoxes(prediction, frame);
      const onCanvas =
        rotated && !prediction.boxes
          ? readBoxes({ ...prediction, boxes: rotated.flatMap((each) => each.onCanvas) }, 'xyxy', frame.size)
          : readBoxes(prediction as Prediction, boxes, frame.size);
      const masks = prediction.masks && masksOnSource(stage, prediction.masks, onCanvas, frame, maskThreshold);
      const keypoints =
        prediction.keypoints && keypointsOnSource(prediction.keypoints, onCanvas.length, frame, keypointMirror);
      const results = onCanvas.flatMap((box, index) => {
        const category = categoryOf(Number(prediction.labels[index]));
        // A model without boxes still has results: its masks or keypoints.
        const shown = boxOnSource(box, frame);
        // After a turn, the box around a moved upright box would be too large.
        const tight = rotated && !prediction.boxes && polygonExtent([rectangleCorners(rotated[index].onSource)]);
        const onSource = shown ? tight || shown : extentOf(masks?.[index], keypoints?.[index]);
        const bbox = onSource && toXywh(clipBox(onSource, frame.sourceSize));
        if (!bbox || bbox[2] <= 0 || bbox[3] <= 0) {
          if (tally) count(tally.droppedInstances, 'empty-box');
          return [];
        }
        return {
          image_id: imageIds[image],
          category_id: category,
          score: prediction.scores[index],
          bbox,
          ...(rotated && { rotated_box: [...rotated[index].onSource] satisfies CocoResult['rotated_box'] }),
          ...(masks && { segmentation: resultSegmentation(masks[index], form) }),
          ...(keypoints && { keypoints: keypoints[index] }),
        };
      });
      return { frame, results };
    } catch (error) {
      throw locateError(error, { stage, imageId: imageIds[image] });
    }
  });
}

function frameOf({ sizes, sourceSizes, toCanvas, format }: BatchGeometry, image: number): Frame {
  const sizeIn = (data: ArrayLike<number>): Size => ({ height: data[2 * image], width: data[2 * image + 1] });
  const entry = (index: number): number => toCanvas.data[6 * image + index];
  const matrix: Matrix = [entry(0), entry(1), entry(2), entry(3), entry(4), entry(5)];
  if (isWarped(matrix)) {
    const reason =
      'the image was warped, as by perspective, so its predictions cannot be mapped back to the source; ' +
      'predict with a pipeline that has no warp';
    throw new MasklineError('WARPED_IMAGE', reason, { kind: 'usage' });
  }
  const toSource = invert(matrix);
  const frame = { canvas: format.canvas, size: sizeIn(sizes.data), sourceSize: sizeIn(sourceSizes.data), toSource };
  if (toSource.every(Number.isFinite) && frame.size.width > 0 && frame.sourceSize.width > 0) return frame;
  const reason = 'the batch must hold sizes, sourceSizes and an invertible toCanvas for each image';
  throw new MasklineError('BAD_GEOMETRY', reason, { kind: 'usage' });
}

function categoryLookUp(
  stage: string,
  mode: BatchFormat['labels'],
  categories?: Categories,
  order?: LabelOrder,
): (label: number) => Id {
  const ids = mode === 'id' ? undefined : categoryIds(stage, categories, order);
  const first = mode === 'from-one' ? 1 : 0;
  // Ids pass unchecked: models with a class for every id predict the unused ones too, and pycocotools ignores those.
  const expected = ids ? `from ${first} to ${ids.length - 1 + first} when labels are "${mode}"` : 'an integer';
  return (label) => {
    const id = ids ? ids[label - first] : label;
    if (id === undefined || !Number.isInteger(label)) throw badPrediction('a label', expected, label);
    return id;
  };
}

function keypointsOnSource(
  keypoints: ArrayLike<number>,
  detections: number,
  { toSource }: Frame,
  mirror?: readonly number[],
): number[][] {
  if (detections === 0 && keypoints.length === 0) return [];
  const points = mirror?.length ?? keypoints.length / detections / 3;
  if (!Number.isInteger(points) || keypoints.length !== detections * points * 3) {
    throw badPrediction('the length of keypoints', `${detections} x ${mirror?.length ?? 'K'} x 3`, keypoints.length);
  }
  expectFinite('keypoints', keypoints);
  const flipped = toSource[0] * toSource[4] < toSource[1] * toSource[3];
  if (flipped && !mirror) {
    const reason = 'the image was flipped, so left and right keypoints must swap back; give `keypointMirror`';
    throw new MasklineError('UNKNOWN_KEYPOINT_PAIRS', reason, { kind: 'usage' });
  }
  const pointOnSource = (detection: number, point: number): number[] => {
    const start = 3 * (detection * points + (flipped && mirror ? mirror[point] : point));
    const [x, y, score] = [keypoints[start], keypoints[start + 1], keypoints[start + 2]];
    if (x === 0 && y === 0 && score === 0) return [0, 0, 0];
    // A score may be 0 or less, and the point is still a prediction.
    const [sourceX, sourceY] = toCocoKeypoints([...movePoint(toSource, x, y), 1]);
    return [sourceX, sourceY, score];
  };
  return Array.from({ length: detections }, (_, detection) =>
    Array.from({ length: points }, (_, point) => pointOnSource(detection, point)).flat(),
  );
}
