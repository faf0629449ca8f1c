import { isMasklineError, type Tensor } from '@maskline/core';
import type { OpenDataset } from '@maskline/datasets';
import { rectangleCorners } from '@maskline/masks';

const IMAGES_TRIED = 256;

/** Judged by some images from all over the dataset. */
export function hasRotatedBoxes(dataset: OpenDataset): boolean {
  for (let index = 0; index < dataset.length; index += Math.ceil(dataset.length / IMAGES_TRIED)) {
    try {
      if (dataset.get(index).instances.some(({ corners }) => corners)) return true;
    } catch (error) {
      // The loader reports a bad image, if it comes to it.
      if (!isMasklineError(error) || error.kind !== 'data') throw error;
    }
  }
  return false;
}

export interface DrawnBox {
  /** An SVG element that lacks its colours and its end. */
  readonly outline: string;
  /** The highest corner, where the name goes. */
  readonly top: readonly [number, number];
}

export function drawRotatedBox(boxes: Tensor<'float32'>, instance: number, scale: readonly number[]): DrawnBox {
  const corners = rectangleCorners(boxes.data.subarray(5 * instance)).map((value, i) => value * scale[i % 2]);
  const top = [0, 2, 4, 6].reduce((best, at) => (corners[at + 1] < corners[best + 1] ? at : best));
  return { outline: `<polygon points="${corners.join(' ')}"`, top: [corners[top], corners[top + 1]] };
}
