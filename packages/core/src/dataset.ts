import type { Category } from './dataset-info.js';
import type { Box, Size } from './geometry.js';
import type { Id } from './ids.js';
import type { Sample } from './model.js';
import type { ImageTruth } from './truth.js';

/** One kind of fault in a dataset, with how often it occurs. */
export interface Finding {
  readonly code: string;
  readonly severity: 'error' | 'warning';
  readonly count: number;
  /** What is wrong, told of the first case. */
  readonly message: string;
  /** What to do about it. */
  readonly advice: string;
  /** The places of a few cases. */
  readonly examples: readonly string[];
}

/** What a loader can know of an image without building its sample. */
export interface ImageSummary extends Size {
  readonly imageId: Id;
  readonly file: string;
  /** The label of each instance. */
  readonly labels: readonly number[];
  /** For a tile. The id and the file are then its image's, and the size and labels its own. */
  readonly tile?: {
    /** The whole pixels of the image that it shows. */
    readonly window: Box;
    readonly imageSize: Size;
    /** If it has no instance: its chance of being in an epoch of training. */
    readonly keepEmpty: number;
    /** How many images have their tiles shuffled together, if the user chose that. */
    readonly pool?: number;
  };
}

/** Samples by index. Write your own to load any format. */
export interface Dataset {
  readonly length: number;
  /** Sorted by id, unless the user pinned their order or joined datasets. An instance's label is an index into this. */
  readonly categories: readonly Category[];
  /** Changes when the content does, but not when the files move. Checkpoints hold it. */
  readonly fingerprint: string;
  /** Its samples' `keypointCount`, for joining datasets. Default: the most keypoints that a category names. */
  readonly keypointCount?: number;
  /** Its samples' `fieldNames`, so that joined datasets give every batch the same fields. */
  readonly fieldNames?: Sample['fieldNames'];
  /** What was found while opening. */
  readonly findings?: readonly Finding[];
  /** Whether any `summary` has a `tile`. A loader then keeps the tiles of an image close together. */
  readonly hasTiles?: boolean;
  /** Throws a MasklineError of kind `data` for an image whose annotations are bad. */
  get(index: number): Sample | Promise<Sample>;
  /** Never throws. Needed for aspect grouping and repeat factors, and to name a sample that hangs. */
  summary?(index: number): ImageSummary;
  /** The whole image that a sample shows, for scoring. Without this, the truth is the sample itself. */
  truth?(index: number): ImageTruth | Promise<ImageTruth>;
  /**
   * Lets worker threads read the dataset themselves: each imports `module` (a URL) and calls its export
   * `attachDataset(data)`. Keep `data` in SharedArrayBuffers. Without this, `get` runs on the main thread.
   */
  readonly shared?: { readonly module: string; readonly data: unknown };
}
