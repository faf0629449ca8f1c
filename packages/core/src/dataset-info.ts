import type { Id } from './ids.js';

export interface Category {
  readonly id: Id;
  readonly name: string;
  /** Its instances are regions, such as the sky, and not objects to count. */
  readonly stuff?: boolean;
  readonly keypoints?: readonly string[];
  /** Pairs of keypoints to join in a drawing, counted from 0. */
  readonly skeleton?: readonly (readonly [number, number])[];
  /** LVIS's, as its file states them. Nothing counts them anew. */
  readonly counts?: { readonly image_count?: number; readonly instance_count?: number; readonly frequency?: string };
}

/** What a pipeline can know of the dataset that it runs on. It is the same on every thread and rank. */
export interface DatasetInfo {
  /** By label. */
  readonly categories: readonly Category[];
  /**
   * By label: how many instances each class has, crowds included, and on how many images. An image that a view repeats
   * counts each time. The first call counts, and needs a dataset with `summary`.
   */
  classCounts(): { readonly instances: readonly number[]; readonly images: readonly number[] };
}
