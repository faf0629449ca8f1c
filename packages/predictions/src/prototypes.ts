import { type Box, chain, scaling, type Size, type SizeOption, translation } from '@maskline/core';
import { boxArea, boxOutline, clipBox, expectBetween, expectNoOtherOptions, expectOneOf } from '@maskline/core/plugin';
import { expectInteger, optionsOf, toSize } from '@maskline/core/plugin';
import { clipRuns, createRuns, type Runs } from '@maskline/masks';
import { badPrediction, expectFinite, expectRows, type ProbabilityMap, thresholdOnto } from '@maskline/rle-io/engine';
import { located } from './located.js';

const STAGE = 'masksFromPrototypes';

export interface PrototypeOptions {
  /** What the prototypes cover, and the size of the masks: `batch.format.canvas`. */
  readonly size: SizeOption;
  /** Whether the prototypes are `[K,H,W]`, the default, or `[H,W,K]`. */
  readonly layout?: 'chw' | 'hwc';
  /** Which image's prototypes to take, where they have a first axis for the batch. Needed if it is longer than 1. */
  readonly image?: number;
  /** A pixel is foreground where its probability is above this. Default 0.5. */
  readonly maskThreshold?: number;
}

/** One image's prototypes. Value `k` of a pixel is at `offset + k * planeStep + (y * width + x) * pixelStep`. */
interface Prototypes extends Size {
  readonly data: ArrayLike<number>;
  readonly count: number;
  readonly offset: number;
  readonly planeStep: number;
  readonly pixelStep: number;
}

/**
 * Each detection's mask: its `coefficients` `[N,K]` weigh the prototypes, and the sum is a logit. That is worked out only
 * inside the detection's xyxy box, enlarged bilinearly to `size`, and thresholded. The result is a prediction's `masks`.
 */
export function masksFromPrototypes(
  prototypes: { readonly data: ArrayLike<number>; readonly dims: readonly number[] },
  detections: { readonly boxes: ArrayLike<number>; readonly coefficients: ArrayLike<number> },
  options: PrototypeOptions,
): { runs: Runs[] } {
  const { size: wanted, layout = 'chw', image, maskThreshold = 0.5, ...unknown } = optionsOf(STAGE, options);
  expectNoOtherOptions(STAGE, unknown);
  const size = toSize(STAGE, 'size', wanted);
  expectOneOf(STAGE, 'layout', layout, ['chw', 'hwc']);
  expectBetween(STAGE, 'maskThreshold', maskThreshold, 0, 1);
  const leastLogit = Math.log(maskThreshold / (1 - maskThreshold));

  return located({ stage: STAGE }, () => {
    const source = readPrototypes(prototypes.data, prototypes.dims, layout, image);
    const { boxes, coefficients } = detections;
    const count = Math.ceil(boxes?.length / 4);
    expectRows('boxes', boxes, count, 4);
    expectRows('coefficients', coefficients, count, source.count);
    expectFinite('boxes', boxes);
    expectFinite('coefficients', coefficients);
    const [scaleX, scaleY] = [size.width / source.width, size.height / source.height];

    const runs = Array.from({ length: count }, (_, index) => {
      const box = clipBox([boxes[4 * index], boxes[4 * index + 1], boxes[4 * index + 2], boxes[4 * index + 3]], size);
      if (boxArea(box) === 0) return createRuns([], size);
      const window = windowUnder([box[0] / scaleX, box[1] / scaleY, box[2] / scaleX, box[3] / scaleY], source);
      const logits = weigh(source, coefficients, index * source.count, window);
      const toCanvas = chain(translation(window[0], window[1]), scaling(scaleX, scaleY));
      return clipRuns(thresholdOnto(logits, toCanvas, size, leastLogit), boxOutline(box));
    });
    return { runs };
  });
}

function readPrototypes(data: ArrayLike<number>, dims: readonly number[], layout: string, image?: number): Prototypes {
  const axes = layout === 'chw' ? 'K,H,W' : 'H,W,K';
  if (!(dims?.length === 3 || dims?.length === 4) || !dims.every((side) => Number.isInteger(side) && side > 0)) {
    throw badPrediction('the dims of the prototypes', `[${axes}] or [B,${axes}]`, `[${String(dims)}]`);
  }
  const images = dims.length === 4 ? dims[0] : 1;
  const [first, second, third] = dims.slice(-3);
  expectRows('the prototypes', data, images, first * second * third);
  const chosen = images === 1 ? (image ?? 0) : image!;
  expectInteger(STAGE, 'image', chosen, 0, images - 1);
  const offset = chosen * first * second * third;
  return layout === 'chw'
    ? { data, offset, count: first, height: second, width: third, planeStep: second * third, pixelStep: 1 }
    : { data, offset, count: third, height: first, width: second, planeStep: 1, pixelStep: third };
}

/** The whole pixels that interpolation reads for any point of the box. */
function windowUnder([x1, y1, x2, y2]: Box, size: Size): Box {
  return clipBox([Math.floor(x1 - 0.5), Math.floor(y1 - 0.5), Math.ceil(x2 + 0.5), Math.ceil(y2 + 0.5)], size);
}

function weigh(source: Prototypes, weights: ArrayLike<number>, first: number, window: Box): ProbabilityMap {
  const { data, pixelStep } = source;
  const [left, top, right, bottom] = window;
  const [width, height] = [right - left, bottom - top];
  const logits = new Float64Array(width * height);
  for (let k = 0; k < source.count; k++) {
    const weight = weights[first + k];
    for (let y = 0, to = 0; y < height; y++) {
      let from = source.offset + k * source.planeStep + ((top + y) * source.width + left) * pixelStep;
      for (let x = 0; x < width; x++, from += pixelStep) logits[to++] += weight * data[from];
    }
  }
  const bad = logits.find((logit) => !Number.isFinite(logit));
  if (bad !== undefined) throw badPrediction('a value of the prototypes', 'a finite number', bad);
  return { data: logits, offset: 0, rowStride: width, width, height };
}
