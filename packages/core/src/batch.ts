import type { ErrorPlace } from './errors.js';
import type { Size } from './geometry.js';
import type { Id } from './ids.js';
import type { Normalization, Sample } from './model.js';

interface TensorArrays {
  float64: Float64Array;
  int64: BigInt64Array;
  float32: Float32Array;
  int32: Int32Array;
  uint8: Uint8Array;
}

/** As ONNX Runtime takes it. `data` may be a view of a larger buffer. */
export type Tensor<Type extends keyof TensorArrays = keyof TensorArrays> = {
  [T in Type]: { readonly type: T; readonly data: TensorArrays[T]; readonly dims: readonly number[] };
}[Type];

/** `relative-` formats are divided by the image's own size, without the batch's padding. */
export type BoxFormat = 'xyxy' | 'xywh' | 'cxcywh' | 'relative-xyxy' | 'relative-xywh' | 'relative-cxcywh';

/** How to read a batch's tensors. */
export interface BatchFormat {
  readonly canvas: Size;
  readonly layout: 'chw' | 'hwc';
  readonly boxes: BoxFormat;
  /** The index into the dataset's categories, that index plus one, or the source's id. */
  readonly labels: 'index' | 'from-one' | 'id';
  /** Masks are ceil(side / stride), and pixel i covers canvas pixels from i x stride to (i + 1) x stride. */
  readonly maskStride: number;
  /** With a class map: its value where there is nothing to learn. */
  readonly ignoreLabel?: number;
  /** The pipeline's, if it has one. Its channel order always holds. */
  readonly normalization?: Normalization;
  /** Whether mean and std are applied. False if there are none, or if they were deferred to the consumer. */
  readonly normalized: boolean;
}

/** B images and N instances on a canvas of H x W. Plain data, so it can cross threads. */
export interface BatchData {
  /** [B,3,H,W] or [B,H,W,3], padded right and bottom with 0 after normalising. */
  readonly images: Tensor<'float32' | 'uint8'>;
  /** [B,2]: height and width inside the canvas. */
  readonly sizes: Tensor<'int32'>;
  /** [B,2]: height and width of the source image. */
  readonly sourceSizes: Tensor<'int32'>;
  /** [B,2,3]: from source pixels to the canvas; for a mix, of the primary image. All 0 for one that was warped. */
  readonly toCanvas: Tensor<'float64'>;
  /** [B,4], if the batch has a tile of a tiled dataset: xyxy of each image's window, in source pixels. */
  readonly tileWindows?: Tensor<'int32'>;
  /** [B]: the slot that each image came from. Views of one source share it. */
  readonly slots: Tensor<'int32'>;
  /** [B+1]: image b owns the instances from offsets[b] up to offsets[b+1]. */
  readonly offsets: Tensor<'int32'>;
  /** [N,4], by default xyxy in canvas pixels. */
  readonly boxes: Tensor<'float32'>;
  /**
   * [N,5] in canvas pixels, not clipped: centre x and y, long side, short side, and the angle in radians from the x axis
   * towards the y axis, in [-pi/2, pi/2).
   */
  readonly rotatedBoxes?: Tensor<'float32'>;
  /** [N] */
  readonly labels: Tensor<'int32'>;
  /** [N]: 1 for a crowd. */
  readonly crowd: Tensor<'uint8'>;
  /** [N], if the dataset has stuff: 1 for a region, whose box is no detector's target. */
  readonly stuff?: Tensor<'uint8'>;
  /** [N,H,W]: 0 or 1. */
  readonly masks?: Tensor<'uint8'>;
  /** [N,H,ceil(W/8)], lowest bit first. */
  readonly maskBits?: Tensor<'uint8'>;
  /** [R]: COCO's column-major counts over the canvas. */
  readonly maskRuns?: Tensor<'int32'>;
  /** [N+1]: instance n owns the runs from maskOffsets[n] up to maskOffsets[n+1]. */
  readonly maskOffsets?: Tensor<'int32'>;
  /** [B,H,W] at the mask stride: 0 for none, or k for the image's k-th instance. Of two masks, the smaller wins. */
  readonly instanceMap?: Tensor<'int32'>;
  /**
   * [B,H,W] at the mask stride: the label of the segment there. Padding, fill, void and crowds are `format.ignoreLabel`.
   * So are pixels of no segment, except that `labels: 'from-one'` makes them 0.
   */
  readonly classMap?: Tensor<'int32'>;
  /** [N,K,3]: x and y in continuous canvas coordinates, and the visibility flag. */
  readonly keypoints?: Tensor<'float32'>;
  /** What the collator's hooks added. */
  readonly extra: Readonly<Record<string, Tensor>>;
  readonly imageIds: readonly Id[];
  readonly annotationIds: readonly Id[];
  /** Each image's file; for a mix, the primary's. The collator always gives them. */
  readonly files?: readonly string[];
  /** For each name in the dataset's `fields`: one value an instance, null where it is missing. */
  readonly fields?: Readonly<Record<string, readonly unknown[]>>;
  /** For each name in the dataset's `imageFields`: one value an image. For a mix, the primary's. */
  readonly imageFields?: Readonly<Record<string, readonly unknown[]>>;
  /** If `imageFields` names `neg_category_ids`: each image's, as labels, less any that a mix has brought in. */
  readonly negativeLabels?: readonly (readonly number[])[];
  /** If `imageFields` names `not_exhaustive_category_ids`: each image's, as labels. */
  readonly notExhaustiveLabels?: readonly (readonly number[])[];
  readonly format: BatchFormat;
}

/** Belongs to the caller: nothing overwrites it. */
export interface Batch extends BatchData {
  /** Optional. Hands the large buffers back for reuse, which is much faster; they are empty afterwards. */
  release(): void;
}

/** Adds named tensors to a batch. It gets the settled samples, whose coordinates are the canvas's. */
export type BatchHook = (
  samples: readonly Sample[],
  format: BatchFormat,
  allocate: Allocate,
) => Readonly<Record<string, Tensor>>;

/** Gives memory for one large tensor, aligned to 8 bytes. Unless `zeroed`, it may hold anything. */
export type Allocate = ((name: string, byteLength: number, zeroed: boolean) => Uint8Array) & {
  /**
   * Where it is offered, a quicker way to zeroed memory for masks. The caller writes only within the `written` ranges:
   * pairs of a start and an end, in rising order.
   */
  readonly sparse?: (name: string, byteLength: number, written: readonly number[]) => Uint8Array;
};

/** The memory that a batch will take, and what to tell a user for whom that is too much. */
export interface BatchCost {
  readonly bytes: number;
  /** What takes the most, such as `900 masks of 640x640`. */
  readonly cause: string;
  /** What would take less, such as `a resize`. */
  readonly remedy: string;
  /** The sample that weighs the most. */
  readonly place: ErrorPlace;
}

/** What a compact collator makes: the smallest form, for a consumer that finishes it on a device. */
export interface CompactBatch extends BatchData {
  /** What is left to do, to arrive at the batch that the pipeline asks for. */
  readonly unfinished?: { readonly toFloat: boolean; readonly normalize: boolean; readonly unpackMasks: boolean };
}

/** What a loader needs to turn samples into batches. */
export interface Collator {
  /** The options that decide the output, as JSON. */
  readonly options: Readonly<Record<string, unknown>>;
  /** Asks the loader to keep landscape and portrait images in separate batches. */
  readonly groupByAspect: boolean;
  /** A collator with some options replaced. */
  with(overrides: Readonly<Record<string, unknown>>): Collator;
  /** Settles and decodes one sample. Bad data fails here, while the slot can still be given a substitute. */
  prepare(sample: Sample): Promise<Sample>;
  /** Renders prepared samples, at least one. */
  assemble(samples: readonly Sample[], allocate: Allocate): Promise<BatchData>;
  /** Asks the loader for a cache of this many bytes of decoded pictures. */
  readonly cacheBytes?: number;
  /** Asks the loader to have transforms that render decode at reduced size too. */
  readonly reducedDecode?: boolean;
  /** Lets a loader wait for memory, or refuse, before `assemble` allocates any. */
  measure?(samples: readonly Sample[]): BatchCost;
  /** The same batches as `CompactBatch`es. A collator that cannot promise that gives itself. */
  compact?(): Collator;
}

/** Every tensor of a batch by name, the hooks' included. */
export function tensorsOf(batch: BatchData): Record<string, Tensor> {
  const isTensor = (value: unknown): boolean => ArrayBuffer.isView((value as Partial<Tensor> | undefined)?.data);
  const own = Object.entries(batch).filter(([, value]) => isTensor(value));
  return { ...(Object.fromEntries(own) as Record<string, Tensor>), ...batch.extra };
}
