import { isMasklineError } from '@maskline/core';
import type { OpenDataset } from '@maskline/datasets';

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
