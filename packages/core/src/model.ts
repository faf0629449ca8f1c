// A sample has a context, and a context gives samples as partners, so the two are declared together.
import type { DatasetInfo } from './dataset-info.js';
import type { Box, Matrix, Size } from './geometry.js';
import type { Id } from './ids.js';
import type { Instance } from './instance.js';
import type { Layer } from './layer.js';
import type { PictureMemory } from './picture-memory.js';
import type { Picture } from './picture.js';
import type { Tally } from './tally.js';

/** Output is (level - mean) / std, with levels from 0 to 255 and both lists in the output's channel order. */
export interface Normalization {
  readonly mean: readonly [number, number, number];
  readonly std: readonly [number, number, number];
  readonly order: 'rgb' | 'bgr';
}

/** An immutable description of an image and its objects. No pixel is touched until it is rendered. */
export interface Sample extends Size {
  /** For a mix, the primary image. */
  readonly source: {
    readonly imageId: Id;
    readonly file: string;
    readonly picture: Picture;
    /** For a tile of a tiled dataset: the whole pixels of the picture that it was cut from. */
    readonly window?: Box;
  };
  /** From the source picture to the sample. After a warp there is none, and it cannot be inverted: see `isWarped`. */
  readonly matrix: Matrix;
  /** Painted in order, the first at the bottom. */
  readonly layers: readonly Layer[];
  readonly instances: readonly Instance[];
  /** The dataset's keypoints for each instance, so that a batch with no instances keeps its shape. 0 for none. */
  readonly keypointCount: number;
  readonly normalization?: Normalization;
  /** The user's own, carried along unchanged. */
  readonly fields?: Readonly<Record<string, unknown>>;
  /** The keys that go into a batch: of each instance's `fields`, and of the sample's own. Others stay out. */
  readonly fieldNames?: { readonly fields: readonly string[]; readonly imageFields: readonly string[] };
  /** For a federated loss: the categories known to be absent, and those of which not every instance is labelled. */
  readonly federated?: Readonly<
    Record<'negative' | 'notExhaustive', readonly Pick<Instance, 'label' | 'categoryId'>[]>
  >;
  readonly context: Context;
}

/** Where a sample stands in a run. All its randomness is a function of this. */
export interface Context {
  /** Absent until a loader or `seeded` sets it; a random draw is then refused. */
  readonly seed?: number;
  readonly epoch: number;
  /** The position in the epoch, counted across all ranks. */
  readonly slot: number;
  /** The same for all that a loader puts in one batch, substitutes included. Absent where there are no batches. */
  readonly firstSlotOfBatch?: number;
  /** How many substitutes the slot has needed. */
  readonly attempt: number;
  /** The sample's index at each point where one sample became several. */
  readonly path: readonly number[];
  /** How often each transform's name has been visited. */
  readonly visits: ReadonlyMap<string, number>;
  /** In evaluation nothing is skipped or substituted. */
  readonly evaluation: boolean;
  readonly tally: Tally;
  /** Where `drawPartner` draws from. A dataset is one. */
  readonly partners?: {
    readonly length: number;
    get(index: number): Sample | Promise<Sample>;
    /** Offered by a loader that skips bad data: as `get`, but another sample stands in for a bad one. */
    getOrReplace?(index: number): Sample | Promise<Sample>;
    /** Offered by a loader in training: the indices that come just before this slot in its rank's order. */
    recent?(): Promise<readonly number[]>;
  };
  /** The dataset's categories and class counts. A loader sets it, and so does `seeded` with a dataset as `partners`. */
  readonly dataset?: DatasetInfo;
  /** A loader's bound and cache for decoded pictures. */
  readonly pictures?: PictureMemory;
}
