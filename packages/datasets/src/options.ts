import type { ExifPolicy } from '@maskline/core';
import { badOption, expectInteger, expectNoOtherOptions, expectOneOf } from '@maskline/core/plugin';
import { isFile, isFolder } from './files.js';
import type { OpeningProgress } from './many-files.js';
import { takeTiling, type TileDataOptions } from './tiles/options.js';

export const FORMATS = [
  'coco',
  'lvis',
  'yolo',
  'voc',
  'class-maps',
  'panoptic',
  'dota',
  'labelme',
  'cvat',
  'segment-anything',
  'images',
] as const;
export type DatasetFormat = (typeof FORMATS)[number];

/** A category's name, or its id. */
type CategoryKey = string | number;

/** Every option but `onProgress` is plain JSON. */
export interface DatasetOptions extends TileDataOptions {
  /** The folder that image names start from. By default it is looked for near the annotations. */
  readonly images?: string;
  /** By default it is worked out from the path. */
  readonly format?: DatasetFormat;
  /** Which part to open, such as `train`, where the dataset has several. */
  readonly split?: string;
  /** Default `auto`. */
  readonly exif?: ExifPolicy;
  /** The 16-bit value that becomes 255, such as 4095 for 12-bit data. */
  readonly whiteLevel?: number;
  /** Whether a fault that belongs to no one image stops the opening. Default `fail`. */
  readonly onError?: 'fail' | 'skip';
  /** New names, each with the categories that it replaces. Applied first. */
  readonly mergeCategories?: Readonly<Record<string, readonly CategoryKey[]>>;
  /** The categories to keep. Instances of the others are left out. */
  readonly selectCategories?: readonly CategoryKey[];
  /** The names in label order, or another dataset's `categories`, so that all splits have the same labels. */
  readonly pinCategories?: readonly (string | { readonly name: string })[];
  /** Makes every crowd an ordinary instance. */
  readonly clearCrowds?: boolean;
  /** What the four numbers of a COCO `bbox` are. Default `xywh`, as COCO has it. */
  readonly boxFormat?: 'xywh' | 'xyxy' | 'cxcywh';
  /** What to do with the objects that Pascal VOC or DOTA marks as difficult, or a COCO file with `ignore`. Default `keep`. */
  readonly difficult?: 'keep' | 'crowd' | 'drop';
  /**
   * The classes of class maps: names in the order of their pixel values, names by value, or a file that lists them,
   * perhaps with colours. By default such a file is looked for near the maps, and without one the maps are scanned.
   */
  readonly classes?: string | readonly string[] | Readonly<Record<string, string | number>>;
  /** The value in class maps of the pixels that are not labelled. Default 255, unless that is a class. */
  readonly void?: number | 'none';
  /** The folder of a panoptic file's PNGs. By default it has the file's name. */
  readonly maps?: string;
  /** Keeps boxes only. */
  readonly ignoreMasks?: boolean;
  /** Allows image names that lead outside the images folder. */
  readonly allowOutsideFiles?: boolean;
  /** Keypoints that a mirror swaps, by name or counted from 0. `[]` says that none swap. */
  readonly keypointPairs?: readonly (readonly [string | number, string | number])[];
  /** Keys of an annotation to carry in its instance's `fields`, and in `batch.fields`. */
  readonly fields?: readonly string[];
  /** Keys of an image's entry to carry in its sample's `fields`, and in `batch.imageFields`. */
  readonly imageFields?: readonly string[];
  /** Hears how many files of a kind have been read: before the first, ten times a second, and after the last. */
  readonly onProgress?: (progress: OpeningProgress) => void;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

type Test = (value: unknown) => boolean;
const isText: Test = (value) => typeof value === 'string' && value !== '';
const isFlag: Test = (value) => typeof value === 'boolean';
const isKey: Test = (value) => isText(value) || Number.isInteger(value);
const listOf = (test: Test, fewest = 0, most = Infinity): Test => {
  return (value) => Array.isArray(value) && value.length >= fewest && value.length <= most && value.every(test);
};

type Rule = readonly [expected: string, test: Test];
const oneOf = (...choices: unknown[]): Rule => [`one of ${choices.join(', ')}`, (value) => choices.includes(value)];

const RULES: Record<string, Rule> = {
  images: ['a folder that exists', (value) => isText(value) && isFolder(value as string)],
  split: ['a name', isText],
  mergeCategories: [
    'new names with lists of names or ids, as in { "vehicle": ["car", "bus"] }',
    (value) => isObject(value) && Object.values(value).every(listOf(isKey, 1)),
  ],
  selectCategories: ['a list of names or ids', listOf(isKey, 1)],
  pinCategories: ['a list of names', listOf((entry) => isText(isObject(entry) ? entry.name : entry), 1)],
  classes: [
    'a list of names, names by pixel value, or a file that exists',
    (value) => (isText(value) ? isFile(value as string) : isObject(value) || listOf(isKey, 1)(value)),
  ],
  void: [
    'a pixel value from 0 to 65535, or none',
    (value) => value === 'none' || (Number.isInteger(value) && (value as number) >= 0 && (value as number) <= 65535),
  ],
  maps: ['a folder that exists', (value) => isText(value) && isFolder(value as string)],
  clearCrowds: ['true or false', isFlag],
  boxFormat: oneOf('xywh', 'xyxy', 'cxcywh'),
  difficult: oneOf('keep', 'crowd', 'drop'),
  ignoreMasks: ['true or false', isFlag],
  allowOutsideFiles: ['true or false', isFlag],
  keypointPairs: ['a list of pairs of names or indices', listOf(listOf(isKey, 2, 2))],
  fields: ['a list of keys', listOf(isText)],
  imageFields: ['a list of keys', listOf(isText)],
  onProgress: ['a function', (value) => typeof value === 'function'],
};

export function checkOptions(stage: string, path: unknown, options: DatasetOptions): void {
  if (!isText(path)) throw badOption(stage, 'the path', 'a file or folder name', path);
  const { format = 'coco', onError = 'fail', exif, whiteLevel, ...others } = takeTiling(stage, options).others;
  const entries = Object.entries(others);
  expectNoOtherOptions(stage, Object.fromEntries(entries.filter(([key]) => !Object.hasOwn(RULES, key))));
  expectOneOf(stage, 'format', format, FORMATS);
  expectOneOf(stage, 'onError', onError, ['fail', 'skip']);
  checkPictureOptions(stage, { exif, whiteLevel });
  checkByRules(stage, others);
}

/** Checks options that are known to have a rule. */
export function checkByRules(stage: string, options: object): void {
  for (const [key, value] of Object.entries(options)) {
    const [expected, test] = RULES[key];
    if (value !== undefined && !test(value)) throw badOption(stage, key, expected, value);
  }
}

export type PictureOptions = Pick<DatasetOptions, 'exif' | 'whiteLevel'>;

export function checkPictureOptions(stage: string, { exif = 'auto', whiteLevel }: PictureOptions): void {
  expectOneOf(stage, 'exif', exif, ['auto', 'apply', 'ignore']);
  if (whiteLevel !== undefined) expectInteger(stage, 'whiteLevel', whiteLevel, 1, 65535);
}
