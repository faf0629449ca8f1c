import { badOption, expectBetween, expectNoOtherOptions } from '@maskline/core/plugin';

export interface TargetOptions {
  /** An anchor with at least this IoU is matched. Default 0.5. */
  readonly positiveIou?: number;
  /** An anchor below this IoU is background; between the two it is ignored. Default 0.4, or `positiveIou` for SSD. */
  readonly negativeIou?: number;
  /** An unmatched anchor with at least this share of its area in a crowd's box is ignored. Default 0.5. */
  readonly crowdOverlap?: number;
  /** Factors on the four deltas, in their order: 1 over the "variances". Default: the convention's. */
  readonly weights?: readonly [number, number, number, number];
}

/** How anchors are matched and boxes are coded. */
export interface Rules extends Required<TargetOptions> {
  /**
   * What each object's best anchor gets when its IoU is too low. `ties`: it and its equals match whichever object
   * they overlap most. `first`: the first of them matches this object.
   */
  readonly bestAnchor: 'nothing' | 'ties' | 'first';
  readonly deltaOrder: 'xywh' | 'yxhw';
  /** Decoding cuts the logarithm of a size ratio here. */
  readonly maxLogRatio: number;
}

const TORCHVISION_MAX_LOG_RATIO = Math.log(1000 / 16);

const CONVENTIONS = {
  torchvision: {
    bestAnchor: 'ties',
    deltaOrder: 'xywh',
    weights: [1, 1, 1, 1],
    maxLogRatio: TORCHVISION_MAX_LOG_RATIO,
  },
  'keras-cv': { bestAnchor: 'nothing', deltaOrder: 'yxhw', weights: [10, 10, 5, 5], maxLogRatio: Infinity },
  ssd: { bestAnchor: 'first', deltaOrder: 'xywh', weights: [10, 10, 5, 5], maxLogRatio: TORCHVISION_MAX_LOG_RATIO },
} as const;

/** A threshold of 0 would ask for every pair of anchor and box. */
const LOWEST_THRESHOLD = 0.01;

export function resolveRules(stage: string, convention: keyof typeof CONVENTIONS, options: TargetOptions): Rules {
  const {
    positiveIou = 0.5,
    negativeIou = convention === 'ssd' ? positiveIou : Math.min(0.4, positiveIou),
    crowdOverlap = 0.5,
    weights = CONVENTIONS[convention].weights,
    ...unknown
  } = options;
  expectNoOtherOptions(stage, unknown);
  expectBetween(stage, 'positiveIou', positiveIou, LOWEST_THRESHOLD, 1);
  expectBetween(stage, 'negativeIou', negativeIou, LOWEST_THRESHOLD, positiveIou);
  expectBetween(stage, 'crowdOverlap', crowdOverlap, LOWEST_THRESHOLD, 1);
  expectPositives(stage, 'weights', weights, 4);
  return { ...CONVENTIONS[convention], positiveIou, negativeIou, crowdOverlap, weights };
}

/** Expects a list of positive numbers: `length` of them, or else at least one. */
export function expectPositives(stage: string, option: string, value: unknown, length?: number): void {
  const isPositive = (item: unknown): boolean => typeof item === 'number' && item > 0 && item < Infinity;
  const hasLength = Array.isArray(value) && (length === undefined ? value.length > 0 : value.length === length);
  if (hasLength && value.every(isPositive)) return;
  throw badOption(stage, option, `a list of ${length ?? 'one or more'} numbers above 0`, value);
}
