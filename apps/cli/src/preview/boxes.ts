import { type BatchData, isMasklineError, type Size } from '@maskline/core';
import type { OpenDataset } from '@maskline/datasets';
import { rectangleCorners } from '@maskline/masks';

const IMAGES_TRIED = 256;

/** Judged by some images from all over the dataset. */
export function hasRotatedBoxes(dataset: OpenDataset): boolean {
  // Stuff comes from maps, which have no corners and would each be decoded.
  if (dataset.categories.some(({ stuff }) => stuff)) return false;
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
  /** The corner where the name goes. */
  readonly corner: readonly number[];
}

/** The rotated box where the batch has those, and else the upright one. */
export function drawBox(batch: BatchData, instance: number, scale: readonly number[], tile: Size): DrawnBox {
  const scaled = (values: ArrayLike<number>): number[] => Array.from(values, (value, i) => value * scale[i % 2]);
  const [x1, y1, x2, y2] = scaled(batch.boxes.data.subarray(4 * instance, 4 * instance + 4));
  if (!batch.rotatedBoxes) {
    return { outline: `<rect x="${x1}" y="${y1}" width="${x2 - x1}" height="${y2 - y1}"`, corner: [x1, y1] };
  }
  const points = scaled(rectangleCorners(batch.rotatedBoxes.data.subarray(5 * instance)));
  const [corner = [x1, y1]] = [0, 2, 4, 6]
    .map((at) => points.slice(at, at + 2))
    .filter(([x, y]) => x >= 0 && y >= 0 && x < tile.width && y < tile.height)
    .sort((a, b) => a[1] - b[1]);
  return { outline: `<polygon points="${points.join(' ')}"`, corner };
}
