import { type Box, chain, type Matrix, scaling, type Size, translation } from '@maskline/core';
import { boxOutline, expectBetween, expectNoOtherOptions, expectOneOf, movePoint } from '@maskline/core/plugin';
import { clipRuns, createRuns, fromBitmap, type Runs, warpRuns } from '@maskline/masks';
import { badPrediction, type DenseMasks, type Frame, type RunMasks } from './predictions.js';
import { type ProbabilityMap, thresholdOnto, withZeroBorder } from './probabilities.js';

/** Maps one image's predicted masks onto its source. `boxes` are the detections' in canvas pixels. */
export function masksOnSource(
  stage: string,
  masks: DenseMasks | RunMasks,
  boxes: readonly Box[],
  frame: Frame,
  threshold: number,
): Runs[] {
  const { over = 'canvas', stride = 1 } = checkOptions(stage, masks);
  const { size, sourceSize, toSource } = frame;
  const inImage = outlineOnSource(frame);
  const maskAt = maskReader(masks, boxes.length);
  return boxes.map((box, index) => {
    const mask = maskAt(index);
    if (over !== 'box') expectGrid(mask, over === 'canvas' ? frame.canvas : size, over, stride);
    else if (box[2] <= box[0] || box[3] <= box[1]) return createRuns([], sourceSize);
    const matrix = chain(over === 'box' ? intoBox(mask, box) : scaling(stride), toSource);

    if ('counts' in mask) return clipRuns(warpRuns(mask, matrix, sourceSize), inImage);
    if (over === 'box') {
      const bordered = chain(translation(-1, -1), matrix);
      return clipRuns(thresholdOnto(withZeroBorder(mask), bordered, sourceSize, threshold), inImage);
    }
    // What a model predicts on the batch's padding must not bleed into the image's edge.
    const unpadded = { ...mask, ...atStride(size, stride) };
    return clipRuns(thresholdOnto(unpadded, matrix, sourceSize, threshold), inImage);
  });
}

function checkOptions(stage: string, masks: DenseMasks | RunMasks): DenseMasks | RunMasks {
  const known = ['over', 'stride', ...('runs' in masks ? ['runs'] : ['type', 'data', 'dims'])];
  const others = Object.entries(masks).filter(([key]) => !known.includes(key));
  expectNoOtherOptions(stage, Object.fromEntries(others));
  expectOneOf(stage, 'masks.over', masks.over ?? 'canvas', ['canvas', 'image', 'box']);
  expectBetween(stage, 'masks.stride', masks.stride ?? 1, 1, masks.over === 'box' ? 1 : Infinity);
  return masks;
}

export function maskReader(masks: DenseMasks | RunMasks, count: number): (index: number) => Runs | ProbabilityMap {
  if ('runs' in masks) {
    if (masks.runs.length !== count) throw badPrediction('the number of masks', count, masks.runs.length);
    return (index) => createRuns(masks.runs[index].counts, masks.runs[index]);
  }
  const { data, dims } = masks;
  const [height, width] = dims.slice(-2);
  if (dims[0] !== count || !(dims.length === 3 || (dims.length === 4 && dims[1] === 1))) {
    throw badPrediction('masks.dims', `[${count},H,W] or [${count},1,H,W]`, `[${dims.join()}]`);
  }
  const area = width * height;
  if (data.length !== count * area) throw badPrediction('the length of masks.data', count * area, data.length);
  return (index) =>
    data instanceof Uint8Array
      ? fromBitmap(data.subarray(index * area, (index + 1) * area), { width, height })
      : { data, offset: index * area, rowStride: width, width, height };
}

function atStride({ width, height }: Size, stride: number): Size {
  return { width: Math.ceil(width / stride), height: Math.ceil(height / stride) };
}

function expectGrid(mask: Size, covered: Size, over: string, stride: number): void {
  const { width, height } = atStride(covered, stride);
  if (mask.width === width && mask.height === height) return;
  const actual = `${mask.height} high and ${mask.width} wide; set \`masks.over\` or \`masks.stride\``;
  throw badPrediction(`a mask over the ${over} at stride ${stride}`, `${height} high and ${width} wide`, actual);
}

function intoBox({ width, height }: Size, [x1, y1, x2, y2]: Box): Matrix {
  return [(x2 - x1) / width, 0, x1, 0, (y2 - y1) / height, y1];
}

function outlineOnSource({ size, toSource }: Frame): number[] {
  const corners = boxOutline([0, 0, size.width, size.height]);
  return [0, 2, 4, 6].flatMap((index) => movePoint(toSource, corners[index], corners[index + 1]));
}
