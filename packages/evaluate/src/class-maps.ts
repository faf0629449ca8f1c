import { type Dataset, type Finding, type Id, MasklineError, type Size } from '@maskline/core';
import { expectInteger, expectOneOf, locateError, optionsOf, toId } from '@maskline/core/plugin';
import { isList } from '@maskline/rle-io/engine';
import { meanOf } from './curves.js';
import { Images, type ListedImage } from './images.js';
import { expectIterable, readTruthOptions, type TruthOptions } from './options.js';
import { badResult } from './result.js';
import { NOT_LABELLED, paintTruth } from './truth-map.js';
import { show } from './values.js';
import { Warnings } from './warnings.js';

const STAGE = 'evaluateClassMaps';

export interface ClassMapPrediction extends Size {
  readonly imageId: Id;
  /** Each pixel's label, row by row, at the size of the source image. An argmax of ONNX Runtime has bigints. */
  readonly data: ArrayLike<number> | ArrayLike<bigint>;
}

export interface ClassMapOptions extends TruthOptions {
  /** What the values count, as in a batch. With `from-one`, pixels of no segment are a class too: 0. Default `index`. */
  readonly labels?: 'index' | 'from-one' | 'id';
  /** A predicted value that stands for no class, and so is always wrong. Default -100. */
  readonly ignoreLabel?: number;
}

/** A figure is -1 where there is no pixel to judge by. */
export interface ClassMapEvaluation {
  /** Over the classes that are in the truth or in a prediction. */
  readonly meanIou: number;
  /** Over the classes that are in the truth. */
  readonly meanAccuracy: number;
  readonly pixelAccuracy: number;
  /** By label, after the background if it is a class. That has no id. `pixels` are those of the truth. */
  readonly classes: { id?: Id; name: string; iou: number; accuracy: number; pixels: number }[];
  readonly findings: Finding[];
}

/** Pixels by class, over all images. */
class PixelCounts {
  readonly truth: Float64Array;
  readonly predicted: Float64Array;
  readonly shared: Float64Array;

  constructor(
    classes: number,
    private readonly classOf: ReadonlyMap<number, number>,
  ) {
    [this.truth, this.predicted, this.shared] = [0, 1, 2].map(() => new Float64Array(classes));
  }

  /** Without a prediction, every pixel is missed. */
  add(truth: Int32Array, data?: ClassMapPrediction['data']): void {
    for (let start = 0, end = 0; start < truth.length; start = end) {
      const wanted = truth[start];
      const value = data?.[start];
      do end++;
      while (end < truth.length && truth[end] === wanted && data?.[end] === value);
      const given = data ? this.classOf.get(typeof value === 'bigint' ? Number(value) : value!) : NOT_LABELLED;
      if (given === undefined) {
        const reason = `the predicted map has the value ${show(value)}, which no class has; see \`labels\` and \`ignoreLabel\``;
        throw new MasklineError('UNKNOWN_CATEGORY', reason, { actual: value });
      }
      if (wanted === NOT_LABELLED) continue;
      this.truth[wanted] += end - start;
      if (given !== NOT_LABELLED) this.predicted[given] += end - start;
      if (given === wanted) this.shared[wanted] += end - start;
    }
  }
}

/** Mean IoU over all the labelled pixels of a dataset. It holds one map at a time. An image with none is all missed. */
export async function evaluateClassMaps(
  dataset: Dataset,
  predictions: Iterable<ClassMapPrediction> | AsyncIterable<ClassMapPrediction>,
  options: ClassMapOptions = {},
): Promise<ClassMapEvaluation> {
  const { labels = 'index', ignoreLabel = -100, ...rest } = optionsOf(STAGE, options);
  expectOneOf(STAGE, 'labels', labels, ['index', 'from-one', 'id']);
  expectInteger(STAGE, 'ignoreLabel', ignoreLabel, -Infinity);
  expectIterable(STAGE, 'the predictions', predictions);
  const warnings = new Warnings();
  const images = await Images.of(STAGE, dataset, readTruthOptions(STAGE, rest), warnings);
  const hasBackground = labels === 'from-one';
  const classes: { id?: Id; name: string }[] = [
    ...(hasBackground ? [{ name: 'background' }] : []),
    ...dataset.categories,
  ];
  const classOf = new Map(classes.map(({ id }, position) => [labels === 'id' ? Number(id) : position, position]));
  if (classOf.has(ignoreLabel) || classOf.has(NaN)) {
    const fault = classOf.has(NaN)
      ? "`labels: 'id'` needs ids that are numbers"
      : `ignoreLabel ${ignoreLabel} is a class`;
    throw new MasklineError('BAD_OPTION', fault, { stage: STAGE, kind: 'usage' });
  }
  const counts = new PixelCounts(classes.length, classOf.set(ignoreLabel, NOT_LABELLED));
  const left = new Set(images.list);

  function score(image: ListedImage, prediction?: ClassMapPrediction): void {
    const { imageId, file } = image;
    let truth: Int32Array;
    try {
      truth = paintTruth(image, hasBackground);
    } catch (error) {
      return images.skip(locateError(error, { file, imageId }), imageId);
    }
    try {
      if (prediction) expectSizeOf(image, prediction);
      counts.add(truth, prediction?.data);
    } catch (error) {
      throw locateError(error, { imageId });
    }
  }

  for await (const prediction of predictions) {
    const imageId = toId(prediction?.imageId);
    if (imageId === undefined) throw badResult('imageId', 'a number or a string', prediction?.imageId);
    const position = images.place(imageId);
    if (position === undefined) continue;
    const image = images.list[position];
    if (!left.delete(image)) throw new MasklineError('BAD_RESULT', 'the image has two predicted maps', { imageId });
    score(image, prediction);
  }
  for (const image of left) {
    warnings.add('NOT_PREDICTED', image.imageId);
    score(image);
  }
  return { ...summarize(classes, counts), findings: warnings.list() };
}

function expectSizeOf({ width, height }: Size, prediction: ClassMapPrediction): void {
  if (prediction.width !== width || prediction.height !== height) {
    const actual = [prediction.width, prediction.height];
    const reason = `the predicted map is ${actual.map(show).join('x')}, but the image is ${width}x${height}; resize it to the image`;
    throw new MasklineError('SIZE_MISMATCH', reason, { expected: [width, height], actual });
  }
  if (!isList(prediction.data) || prediction.data.length !== width * height) {
    throw badResult('data', `${width * height} labels, one for each pixel`, prediction.data);
  }
}

function summarize(
  listed: readonly { id?: Id; name: string }[],
  { truth, predicted, shared }: PixelCounts,
): Omit<ClassMapEvaluation, 'findings'> {
  const share = (part: number, whole: number): number => (whole > 0 ? part / whole : -1);
  const total = (pixels: Float64Array): number => pixels.reduce((sum, count) => sum + count, 0);
  const classes = listed.map(({ id, name }, i) => ({
    id,
    name,
    iou: share(shared[i], truth[i] + predicted[i] - shared[i]),
    accuracy: share(shared[i], truth[i]),
    pixels: truth[i],
  }));
  return {
    meanIou: meanOf(classes.map(({ iou }) => iou)),
    meanAccuracy: meanOf(classes.map(({ accuracy }) => accuracy)),
    pixelAccuracy: share(total(shared), total(truth)),
    classes,
  };
}
