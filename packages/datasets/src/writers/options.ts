import type { Dataset, MasklineError, Sample, Tally } from '@maskline/core';
import { badOption, expectInteger, expectNoOtherOptions, expectOneOf, optionsOf } from '@maskline/core/plugin';
import type { SegmentationForm } from '@maskline/rle-io';
import { isObject } from '../options.js';

export const STAGE = 'export';

export interface WriteOptions {
  /** The folder to write into. */
  readonly out: string;
  /** Default `coco`. */
  readonly to?: 'coco' | 'yolo';
  /** What a YOLO line holds: a box, a polygon, a pose or an oriented box. By default it follows the labels. */
  readonly task?: 'detect' | 'segment' | 'pose' | 'obb';
  /** How COCO holds masks. Default `compressed-rle`, but unmoved polygons stay. */
  readonly segmentation?: SegmentationForm;
  /** Deals the images to these splits, by fractions or by numbers of images, as in `{ train: 0.8, val: 0.2 }`. */
  readonly splits?: Readonly<Record<string, number>>;
  /** Decides the splits. Default 0. */
  readonly seed?: number;
  /** Leaves out the images that would have no label. */
  readonly skipEmpty?: boolean;
  /** Replaces an earlier export. */
  readonly overwrite?: boolean;
  /** With `skip`, bad images are left out and counted. Default `fail`. */
  readonly onError?: 'fail' | 'skip';
  /** For images that were changed. Default `png`. */
  readonly imageFormat?: 'png' | 'jpeg';
  /** For `jpeg`, from 1 to 100. Default 95. */
  readonly quality?: number;
  readonly pipeline?: PipelineRunner;
  /** Stops the writing, and leaves `out` as it was. */
  readonly signal?: AbortSignal;
  /** Told at the start, and after each source image. */
  readonly onProgress?: (done: number, total: number) => void;
}

/** Takes images through transforms on their way out. */
export interface PipelineRunner {
  /** The times to go through each split. */
  readonly epochs: number;
  /** Whether it gives each sample at most once, and unmoved. Ids and polygons are then kept. */
  readonly plain?: boolean;
  /** As `runSlot` of `@maskline/loader/engine`. The job's dataset is one split, so partners come from that alone. */
  run<Result>(
    job: {
      readonly dataset: Dataset;
      readonly onError: 'fail' | 'skip';
      readonly stage: string;
      readonly finish: (emitted: readonly Sample[], source: Sample) => Promise<Result[]>;
    },
    slot: Readonly<Record<'index' | 'epoch' | 'slot' | 'attempt', number>>,
    tally: Tally,
  ): Promise<{ readonly results: readonly Result[]; readonly error?: MasklineError }>;
}

type Defaulted = 'to' | 'seed' | 'skipEmpty' | 'overwrite' | 'onError' | 'imageFormat' | 'quality';
export type Settings = WriteOptions & Required<Pick<WriteOptions, Defaulted>>;

export function toSettings(options: WriteOptions): Settings {
  const { to = 'coco', seed = 0, skipEmpty = false, overwrite = false, ...more } = optionsOf(STAGE, options);
  const { onError = 'fail', imageFormat = 'png', quality = 95, ...others } = more;
  const { out, task, segmentation, splits, pipeline, signal, onProgress, ...unknown } = others;
  expectNoOtherOptions(STAGE, unknown);
  if (typeof out !== 'string') throw badOption(STAGE, 'out', "a folder's name", out);
  expectOneOf(STAGE, 'to', to, ['coco', 'yolo']);
  expectInteger(STAGE, 'seed', seed, 0);
  expectOneOf(STAGE, 'skipEmpty', skipEmpty, [true, false]);
  expectOneOf(STAGE, 'overwrite', overwrite, [true, false]);
  expectOneOf(STAGE, 'onError', onError, ['fail', 'skip']);
  expectOneOf(STAGE, 'imageFormat', imageFormat, ['png', 'jpeg']);
  expectInteger(STAGE, 'quality', quality, 1, 100);
  if (task !== undefined) {
    expectOneOf(STAGE, 'task', task, ['detect', 'segment', 'pose', 'obb']);
    if (to !== 'yolo') throw badOption(STAGE, '`task`', "given with `to: 'yolo'`", task);
  }
  if (segmentation !== undefined) {
    expectOneOf(STAGE, 'segmentation', segmentation, ['polygons', 'rle', 'compressed-rle']);
    if (to !== 'coco') throw badOption(STAGE, '`segmentation`', "given with `to: 'coco'`", segmentation);
  }
  if (splits !== undefined && !isObject(splits)) {
    throw badOption(STAGE, '`splits`', 'names with shares, as in { train: 0.8, val: 0.2 }', splits);
  }
  if (pipeline !== undefined) {
    if (typeof pipeline?.run !== 'function')
      throw badOption(STAGE, 'pipeline', 'an object with run and epochs', pipeline);
    expectInteger(STAGE, 'epochs', pipeline.epochs, 1);
  }
  const optional = { task, segmentation, splits, pipeline, signal, onProgress };
  return { out, to, seed, skipEmpty, overwrite, onError, imageFormat, quality, ...optional };
}
