import { dirname, join, posix, resolve } from 'node:path';
import { inspect } from 'node:util';
import { type Category, MasklineError } from '@maskline/core';
import { toNumber } from '@maskline/core/plugin';
import { FAILSAFE_SCHEMA, load, Type } from 'js-yaml';
import { withSlashes } from '../file-names.js';
import { exists, isFolder, realPath } from '../files.js';
import { toName } from '../names.js';
import { type DatasetOptions, isObject } from '../options.js';
import { isSplitName } from '../readers/split-names.js';
import { readText } from '../text-files.js';
import { numberedClasses, usualClassList } from './class-list.js';
import { type KeypointShape, type LineMeaning, MAX_CLASSES, type YoloSplit } from './layout.js';
import { findPath, locateSplits } from './paths.js';

const MAX_YAML_MIB = 4;

/** Every value stays text, so that a class named 007 keeps its zeros. A tag, as in `!!python/tuple`, changes nothing. */
const SCHEMA = FAILSAFE_SCHEMA.extend(
  (['scalar', 'sequence', 'mapping'] as const).map((kind) => new Type('', { kind, multi: true })),
);

type Yaml = Record<string, unknown>;

export async function yamlSplits(file: string, { images }: DatasetOptions): Promise<YoloSplit[]> {
  const yaml = await readYaml(file);
  const keys = Object.keys(yaml).filter((key) => isSplitName(key) && textsOf(yaml[key]).length > 0);
  if (keys.length === 0) throw badYaml(file, 'train or val', 'a folder of images, or a list of them', undefined);
  const entries = new Map(keys.map((key) => [key, textsOf(yaml[key])]));
  const own = dirname(resolve(file));
  const { root, guess } = images
    ? { root: resolve(images) }
    : findRoot(own, textsOf(yaml.path)[0], [...entries.values()].flat());
  const roots = [root, own];
  const classList = isNothing(yaml.names) ? usualClassList(roots) : undefined;
  const meaning = (): LineMeaning => readMeaning(yaml, file);
  const hasNames = !isNothing(yaml.names) || !isNothing(yaml.nc) || classList !== undefined;
  return locateSplits(file, roots, entries).map((split) => {
    const guesses = [...(guess ? [{ code: 'FOREIGN_PATH', message: guess }] : []), ...(split.guesses ?? [])];
    const categorySource = hasNames ? file : split.sources.join('\n');
    return { ...split, path: file, root, classList, meaning, guesses, categorySource };
  });
}

/** The folder that `path` means. Ultralytics starts it from the working folder, or from `datasets` there. */
function findRoot(
  own: string,
  stated: string | undefined,
  entries: readonly string[],
): { root: string; guess?: string } {
  const asWritten = resolve(own, withSlashes(stated ?? '.'));
  if (stated === undefined || exists(asWritten)) return { root: asWritten };
  const name = posix.join(withSlashes(stated), '.');
  const holdsSplits = (root: string): boolean => isFolder(root) && entries.some((entry) => findPath([root], entry));
  const asUltralytics = [resolve(name), resolve('datasets', name)].find(holdsSplits);
  const guessed = (root: string): { root: string; guess: string } => {
    return { root, guess: `path is ${stated}, which is not here; ${root} is used` };
  };
  if (holdsSplits(own)) {
    // A bare name, or the end of the folder's own path, is how a dataset refers to itself.
    const isOwnName = !/[/:]/.test(name) || withSlashes(own).endsWith(`/${name.replace(/^(\.\.\/)+/, '')}`);
    const isMeant = asUltralytics ? realPath(asUltralytics) === realPath(own) : isOwnName;
    return isMeant ? { root: own } : guessed(own);
  }
  if (asUltralytics) return { root: asUltralytics };
  const above = ['..', '../..', '../../..'].map((up) => join(own, up, name)).find(holdsSplits);
  return guessed(above ?? own);
}

async function readYaml(file: string): Promise<Yaml> {
  const text = await readText(file, MAX_YAML_MIB);
  let yaml: unknown;
  try {
    // With `json`, the last of a repeated key wins, as it does for Ultralytics.
    yaml = load(text, { schema: SCHEMA, json: true });
  } catch (cause) {
    const hint = text.includes('\u00a0') ? '; the file has no-break spaces, which YAML does not take for spaces' : '';
    const reason = `not valid YAML: ${(cause as Error).message.split('\n')[0]}${hint}`;
    throw new MasklineError('BAD_YAML', reason, { file, cause });
  }
  if (isObject(yaml)) return yaml;
  throw badYaml(file, 'the file', 'a mapping with train and names', yaml ?? 'empty');
}

function badYaml(file: string, key: string, expected: string, actual: unknown): MasklineError {
  // Aliases can make a small file a value without end, so only its top is shown.
  const limits = { depth: 0, maxArrayLength: 8, maxStringLength: 80, breakLength: Infinity };
  const shown = actual === undefined ? 'absent' : inspect(actual, limits).slice(0, 200);
  return new MasklineError('BAD_YAML', `${key} must be ${expected}, but is ${shown}`, { file, expected });
}

/** YAML's words for nothing, and Python's. */
const isNothing = (value: unknown): boolean =>
  value == null || (typeof value === 'string' && /^(|~|null|none)$/i.test(value));

/** One text or a list of them. */
function textsOf(value: unknown): string[] {
  return [value].flat().filter((each): each is string => typeof each === 'string' && !isNothing(each));
}

function readMeaning(yaml: Yaml, file: string): LineMeaning {
  const keypointShape = readKeypointShape(yaml, file);
  const categories = readNames(yaml, file)?.map((category) => withKeypointNames(category, yaml, keypointShape));
  const hasPolygons = yaml.task === 'segment' || yaml.task === 'obb';
  return { categories, keypointShape, keypointPairs: readFlipPairs(yaml, file, keypointShape), hasPolygons };
}

function readNames({ names, nc }: Yaml, file: string): Category[] | undefined {
  const count = toNumber(nc);
  if (textsOf(nc).length > 0 && !(Number.isInteger(count) && count > 0 && count <= MAX_CLASSES)) {
    throw badYaml(file, 'nc', `a count from 1 to ${MAX_CLASSES}`, nc);
  }
  if (isNothing(names)) return count ? numberedClasses(count) : undefined;
  const entries: [string, unknown][] = names && typeof names === 'object' ? Object.entries(names) : [['', names]];
  const categories = entries.map(([key, name], id) => {
    // A label is a position, so a gap in the numbers would shift the classes after it.
    if (key === String(id) && (typeof name === 'string' || name === null))
      return { id, name: toName(name ?? '') || key };
    throw badYaml(file, 'names', 'a list of names, or names numbered from 0 with no gaps', names);
  });
  if (count && count !== categories.length) throw badYaml(file, 'nc', `${categories.length}, as in names`, count);
  return categories;
}

function readKeypointShape({ kpt_shape: shape }: Yaml, file: string): KeypointShape | undefined {
  if (isNothing(shape)) return undefined;
  const [count, values] = Array.isArray(shape) && shape.length === 2 ? shape.map(toNumber) : [];
  if (Number.isInteger(count) && count > 0 && (values === 2 || values === 3)) return { count, values };
  throw badYaml(file, 'kpt_shape', '[keypoints, 2] or [keypoints, 3]', shape);
}

function withKeypointNames(category: Category, { kpt_names: byClass }: Yaml, shape?: KeypointShape): Category {
  const keypoints = isObject(byClass) ? textsOf(byClass[String(category.id)]) : [];
  return keypoints.length === shape?.count ? { ...category, keypoints } : category;
}

function readFlipPairs({ flip_idx: flips }: Yaml, file: string, shape?: KeypointShape): [number, number][] | undefined {
  if (!shape || isNothing(flips)) return undefined;
  const mirror = Array.isArray(flips) ? flips.map(toNumber) : [];
  if (mirror.length === shape.count && mirror.every((other, point) => mirror[other] === point)) {
    return mirror.map((other, point) => [point, other]);
  }
  throw badYaml(file, 'flip_idx', `the index of the mirror image of each of the ${shape.count} keypoints`, flips);
}
