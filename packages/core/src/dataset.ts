import { MasklineError } from './errors.js';
import type { Size } from './geometry.js';
import type { Id } from './ids.js';
import type { Sample } from './model.js';

export interface Category {
  readonly id: Id;
  readonly name: string;
  readonly keypoints?: readonly string[];
  /** Pairs of keypoints to join in a drawing, counted from 0. */
  readonly skeleton?: readonly (readonly [number, number])[];
  /** LVIS's, as its file states them. Nothing counts them anew. */
  readonly counts?: { readonly image_count?: number; readonly instance_count?: number; readonly frequency?: string };
}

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
  /** Throws a MasklineError of kind `data` for an image whose annotations are bad. */
  get(index: number): Sample | Promise<Sample>;
  /** Never throws. Needed for aspect grouping and repeat factors, and to name a sample that hangs. */
  summary?(index: number): ImageSummary;
  /**
   * Lets worker threads read the dataset themselves: each imports `module` (a URL) and calls its export
   * `attachDataset(data)`. Keep `data` in SharedArrayBuffers. Without this, `get` runs on the main thread.
   */
  readonly shared?: { readonly module: string; readonly data: unknown };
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

type ClassCounts = ReturnType<DatasetInfo['classCounts']>;

/** Kept with the fingerprint, since a dataset of the user's own may change between runs. */
const described = new WeakMap<Dataset, { readonly fingerprint: string; readonly info: DatasetInfo }>();

/** One object for each dataset, so that it is counted once. */
export function infoOf(dataset: Dataset): DatasetInfo {
  const { fingerprint, categories } = dataset;
  const known = described.get(dataset);
  if (known && known.fingerprint === fingerprint) return known.info;
  let counts: ClassCounts | undefined;
  const info = { categories, classCounts: () => (counts ??= countClasses(dataset)) };
  described.set(dataset, { fingerprint, info });
  return info;
}

function countClasses(dataset: Dataset): ClassCounts {
  if (!dataset.summary) {
    throw new MasklineError('NO_SUMMARY', 'class counts need a dataset with summary(index); add it', { kind: 'usage' });
  }
  const instances = dataset.categories.map(() => 0);
  const images = [...instances];
  for (let index = 0; index < dataset.length; index++) {
    // A label with no category is that image's fault, and is reported when it is read.
    const labels = dataset.summary(index).labels.filter((label) => label in instances);
    for (const label of labels) instances[label]++;
    for (const label of new Set(labels)) images[label]++;
  }
  return Object.freeze({ instances: Object.freeze(instances), images: Object.freeze(images) });
}
