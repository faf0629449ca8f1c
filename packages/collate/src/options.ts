import { badOption, expectInteger, expectNoOtherOptions, expectOneOf, toSize } from '@maskline/core';
import type { BatchFormat, BatchHook, Size, SizeOption } from '@maskline/core';

/** Options that each add the tensor of their name. */
export const OPTIONAL_NAMES = ['instanceMap', 'classMap', 'rotatedBoxes'] as const;

export interface CollatorOptions {
  /** The canvas is the batch's largest height and width, rounded up to a multiple of this. Default 1. */
  readonly stride?: number;
  /** A fixed canvas. A larger sample is an error. */
  readonly size?: SizeOption;
  /** Default `chw`. */
  readonly layout?: BatchFormat['layout'];
  /** Default: float32 if the samples are normalised, else uint8. Without `normalize`, both hold levels from 0 to 255. */
  readonly dtype?: 'float32' | 'uint8';
  /** Leaves mean and std to the consumer, who finds them in `batch.format`, so that bytes can go to a GPU. */
  readonly deferNormalization?: boolean;
  /** Default `none`. */
  readonly masks?: 'none' | 'dense' | 'bits' | 'rle';
  /** Makes masks this many times smaller than the canvas. Default 1. */
  readonly maskStride?: number;
  /** Adds `batch.instanceMap`, one map an image of which instance lies where. Default false. */
  readonly instanceMap?: boolean;
  /** Adds `batch.classMap`, one map an image of each pixel's label. Default false. */
  readonly classMap?: boolean;
  /** The class map's value for padding, fill, void and crowds. No class may have it. Default -100, as in torch's losses. */
  readonly ignoreLabel?: number;
  /** Adds `batch.rotatedBoxes`, the smallest rectangle around each instance. Default false. */
  readonly rotatedBoxes?: boolean;
  /** Shortens a rotated box to the part that cuts have left, and keeps the directions of its sides. Default false. */
  readonly trimRotatedBoxes?: boolean;
  /** Default `xyxy`. */
  readonly boxes?: BatchFormat['boxes'];
  /** Default `index`. */
  readonly labels?: BatchFormat['labels'];
  /** Default `keep`, flagged in `batch.crowd`. */
  readonly crowds?: 'keep' | 'drop';
  /** Asks the loader to batch landscape and portrait images apart, which saves padding. Default false. */
  readonly groupByAspect?: boolean;
  /** Each adds tensors to `batch.extra`. */
  readonly hooks?: readonly BatchHook[];
  /** A batch whose images and masks would be larger is refused. Default 2 GiB. */
  readonly maxBytes?: number;
  /** Decodes large JPEGs at reduced size where they are shrunk anyway. Pixels differ slightly. Default false. */
  readonly reducedDecode?: boolean;
  /** Keeps up to this many bytes of decoded pixels, in one cache for all workers. Default 0. */
  readonly cacheBytes?: number;
}

export interface Settings extends Required<Omit<CollatorOptions, 'size' | 'dtype'>> {
  readonly size: Size | undefined;
  readonly dtype: CollatorOptions['dtype'];
}

/** Every option of a collator, at its default. Checkpoints rely on these, so none may ever change. */
export const COLLATOR_DEFAULTS: Settings = {
  stride: 1,
  size: undefined,
  layout: 'chw',
  dtype: undefined,
  deferNormalization: false,
  masks: 'none',
  maskStride: 1,
  instanceMap: false,
  classMap: false,
  ignoreLabel: -100,
  rotatedBoxes: false,
  trimRotatedBoxes: false,
  boxes: 'xyxy',
  labels: 'index',
  crowds: 'keep',
  groupByAspect: false,
  hooks: [],
  maxBytes: 2 ** 31,
  reducedDecode: false,
  cacheBytes: 0,
};

/** These change no batch, so they are no part of a checkpoint. */
const BUDGETS = ['maxBytes', 'cacheBytes'];

/** Checkpoints hold these even at their defaults. Add none: older checkpoints would lack it. */
const ALWAYS_LISTED = [
  ...['stride', 'layout', 'deferNormalization', 'masks', 'maskStride'],
  ...['boxes', 'labels', 'crowds', 'groupByAspect', 'reducedDecode'],
];

const BOX_FORMATS = ['xyxy', 'xywh', 'cxcywh'].flatMap((format) => [format, `relative-${format}`]);

/** The longest typed array in Node 20. */
const LARGEST_BUDGET = 2 ** 32;

export function resolveOptions(options: CollatorOptions): Settings {
  const unknown = Object.entries(options).filter(([key]) => !Object.hasOwn(COLLATOR_DEFAULTS, key));
  expectNoOtherOptions('collate', Object.fromEntries(unknown));
  const given = Object.keys(COLLATOR_DEFAULTS)
    .map((key) => [key, options[key as keyof Settings]] as const)
    .filter(([, value]) => value !== undefined);
  const settings: Settings = { ...COLLATOR_DEFAULTS, ...Object.fromEntries(given) };
  const { stride, size, dtype, hooks } = settings;
  expectInteger('collate', 'stride', stride, 1);
  expectOneOf('collate', 'layout', settings.layout, ['chw', 'hwc']);
  if (dtype !== undefined) expectOneOf('collate', 'dtype', dtype, ['float32', 'uint8']);
  expectOneOf('collate', 'masks', settings.masks, ['none', 'dense', 'bits', 'rle']);
  expectInteger('collate', 'maskStride', settings.maskStride, 1);
  expectOneOf('collate', 'boxes', settings.boxes, BOX_FORMATS);
  expectOneOf('collate', 'labels', settings.labels, ['index', 'from-one', 'id']);
  expectInteger('collate', 'ignoreLabel', settings.ignoreLabel, -(2 ** 31), 2 ** 31 - 1);
  expectOneOf('collate', 'crowds', settings.crowds, ['keep', 'drop']);
  expectInteger('collate', 'maxBytes', settings.maxBytes, 1, LARGEST_BUDGET);
  expectInteger('collate', 'cacheBytes', settings.cacheBytes, 0);
  for (const name of [
    'deferNormalization',
    'groupByAspect',
    'reducedDecode',
    'trimRotatedBoxes',
    ...OPTIONAL_NAMES,
  ] as const) {
    expectOneOf('collate', name, settings[name], [true, false]);
  }
  const listed: unknown = hooks;
  if (!Array.isArray(listed) || listed.some((hook) => typeof hook !== 'function')) {
    throw badOption('collate', 'hooks', 'a list of functions', hooks);
  }
  const canvas = size === undefined ? undefined : toSize('collate', 'size', size);
  if (canvas && (canvas.width % stride !== 0 || canvas.height % stride !== 0)) {
    throw badOption('collate', 'size', `a multiple of the stride, ${stride}`, size);
  }
  return { ...settings, size: canvas };
}

/** The options that decide the output, as JSON. One at its default is left out, so a new one spoils no checkpoint. */
export function decidingOptions(settings: Settings): Record<string, unknown> {
  const deciding = Object.entries(settings).filter(([key, value]) => {
    const isDefault = JSON.stringify(value) === JSON.stringify(COLLATOR_DEFAULTS[key as keyof Settings]);
    return ALWAYS_LISTED.includes(key) || !(isDefault || BUDGETS.includes(key));
  });
  return { ...Object.fromEntries(deciding), hooks: settings.hooks.length };
}
