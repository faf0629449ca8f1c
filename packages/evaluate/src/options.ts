import { badOption, expectInteger, expectNoOtherOptions, expectOneOf, optionsOf } from '@maskline/core/plugin';

export const STAGE = 'evaluate';

export type EvaluationType = 'bbox' | 'segm' | 'keypoints';

/** What every kind of evaluation takes. */
export interface TruthOptions {
  /** With `skip`, an image whose annotations are bad is left out, with its predictions. Default `fail`. */
  readonly onError?: 'fail' | 'skip';
  /** Leaves out predictions for images and categories that the dataset lacks, as a subset does. Default false. */
  readonly skipUnknown?: boolean;
}

export interface EvaluateOptions extends TruthOptions {
  /** What is compared. Default `bbox`. */
  readonly type?: EvaluationType;
  /** The most detections that count for one category on one image. Default 100, and 20 for keypoints. */
  readonly maxDetections?: number;
  /** For each keypoint, how far its labels scatter. Default: those of COCO's 17. */
  readonly sigmas?: readonly number[];
}

export type Settings = Required<Omit<EvaluateOptions, 'sigmas'>> & Pick<EvaluateOptions, 'sigmas'>;

/** Takes what is left of the options once the caller has taken its own. */
export function readTruthOptions(stage: string, options: TruthOptions): Required<TruthOptions> {
  const { onError = 'fail', skipUnknown = false, ...unknown } = options;
  expectNoOtherOptions(stage, unknown);
  expectOneOf(stage, 'onError', onError, ['fail', 'skip']);
  expectOneOf(stage, 'skipUnknown', skipUnknown, [true, false]);
  return { onError, skipUnknown };
}

export function readOptions(options: EvaluateOptions): Settings {
  const { type = 'bbox', maxDetections = type === 'keypoints' ? 20 : 100, sigmas, ...rest } = optionsOf(STAGE, options);
  expectOneOf(STAGE, 'type', type, ['bbox', 'segm', 'keypoints']);
  // Recall is also given at 10 detections.
  expectInteger(STAGE, 'maxDetections', maxDetections, type === 'keypoints' ? 1 : 10);
  if (sigmas !== undefined) {
    if (type !== 'keypoints') throw badOption(STAGE, 'sigmas', 'left out, except for keypoints', sigmas);
    const given: unknown = sigmas;
    if (!Array.isArray(given) || !sigmas.every((sigma) => Number.isFinite(sigma) && sigma > 0)) {
      throw badOption(STAGE, 'sigmas', 'a list of positive numbers', sigmas);
    }
  }
  return { type, maxDetections, sigmas, ...readTruthOptions(STAGE, rest) };
}

export function expectIterable(stage: string, name: string, value: unknown): void {
  if (typeof value === 'object' && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value))
    return;
  throw badOption(stage, name, 'a list or another iterable', value instanceof Promise ? 'a promise' : typeof value);
}
