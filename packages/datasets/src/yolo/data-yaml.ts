import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Category, MasklineError } from '@maskline/core';
import { badOption, toNumber } from '@maskline/core/plugin';
import { parse } from 'yaml';
import { imagePath, readText, withSlashes } from '../files.js';
import { show } from '../findings.js';
import { isObject } from '../options.js';
import type { Draft } from '../store/draft.js';
import { toName } from '../names.js';
import { isSplitName, type KeypointShape, readClassList, severalSplits, type YoloLayout } from './layout.js';

export const MAX_CLASSES = 100_000;
const MAX_YAML_MIB = 4;

type Yaml = Record<string, unknown>;

/** Finds what a path meant on the machine that wrote it: the longest end of it that lies under one of the roots. */
export function findPath(roots: readonly string[], written: string): { path: string; moved: boolean } | undefined {
  const name = withSlashes(written);
  const existing = (end: string): string | undefined => roots.map((root) => imagePath(root, end)).find(existsSync);
  // Roboflow writes ../train/images for a folder that lies beside the YAML file.
  const direct = (name.startsWith('../') ? existing(name.slice(3)) : undefined) ?? existing(name);
  if (direct) return { path: direct, moved: false };
  const parts = name.split('/').filter(Boolean);
  // The last part alone could match another split's folder.
  for (let first = 0; first < parts.length - 1; first++) {
    const path = existing(parts.slice(first).join('/'));
    if (path) return { path, moved: true };
  }
  return undefined;
}

export function yamlLayout(draft: Draft): YoloLayout {
  const { file, options, findings } = draft;
  const yaml = readYaml(file);
  const own = dirname(resolve(file));
  const [stated] = textsOf(yaml.path);
  const statedRoot = stated === undefined ? own : resolve(own, withSlashes(stated));
  if (!existsSync(statedRoot) && !options.images) {
    findings.warn('FOREIGN_PATH', `path is ${stated}, which is not here; the YAML file's folder is used`, { file });
  }
  const root = resolve(options.images ?? (existsSync(statedRoot) ? statedRoot : own));
  const roots = [root, own];

  const sources = textsOf(yaml[chooseSplit(yaml, roots, draft)]).map((written) => {
    const found = findPath(roots, written);
    if (!found) throw new MasklineError('NO_IMAGES', `${written} is not under ${root}; correct it or path`, { file });
    if (found.moved) findings.warn('FOREIGN_PATH', `${written} is not here; ${found.path} is used`, { file });
    return found.path;
  });
  const keypointShape = readKeypointShape(yaml, file);
  const categories = readNames(yaml, file, roots)?.map((category) => withKeypointNames(category, yaml, keypointShape));
  return { root, sources, categories, keypointShape, keypointPairs: readFlipPairs(yaml, file, keypointShape) };
}

function readYaml(file: string): Yaml {
  const text = readText(file, MAX_YAML_MIB);
  let yaml: unknown;
  try {
    // Every value stays text, so that a class named 007 keeps its zeros.
    yaml = parse(text, { schema: 'failsafe', logLevel: 'error' });
  } catch (cause) {
    throw new MasklineError('BAD_YAML', `not valid YAML: ${(cause as Error).message.split(':\n')[0]}`, { file, cause });
  }
  if (isObject(yaml)) return yaml;
  throw badYaml(file, 'the file', 'a mapping with train and names', yaml ?? 'empty');
}

function badYaml(file: string, key: string, expected: string, actual: unknown): MasklineError {
  return new MasklineError('BAD_YAML', `${key} must be ${expected}, but is ${show(actual)}`, { file, expected });
}

/** One path or a list of them, without YAML's words for nothing. */
function textsOf(value: unknown): string[] {
  return [value].flat().filter((each): each is string => typeof each === 'string' && !/^(|~|null)$/i.test(each));
}

function chooseSplit(yaml: Yaml, roots: readonly string[], { file, options: { split } }: Draft): string {
  const splits = Object.keys(yaml).filter((key) => isSplitName(key) && textsOf(yaml[key]).length > 0);
  if (splits.length === 0) throw badYaml(file, 'train or val', 'a folder of images, or a list of them', undefined);
  if (split !== undefined) {
    if (splits.includes(split)) return split;
    throw badOption('dataset', 'split', `one of ${splits.join(', ')}`, split);
  }
  const present = splits.filter((key) => textsOf(yaml[key]).some((written) => findPath(roots, written)));
  if (new Set(present.map((key) => textsOf(yaml[key]).join())).size > 1) throw severalSplits(file, present);
  return present[0] ?? splits[0];
}

function readNames({ names, nc }: Yaml, file: string, roots: readonly string[]): Category[] | undefined {
  const count = toNumber(nc);
  if (textsOf(nc).length > 0 && !(Number.isInteger(count) && count > 0 && count <= MAX_CLASSES)) {
    throw badYaml(file, 'nc', `a count from 1 to ${MAX_CLASSES}`, nc);
  }
  if (!names) {
    return (
      readClassList(roots) ?? (count ? Array.from({ length: count }, (_, id) => ({ id, name: `${id}` })) : undefined)
    );
  }
  const entries: [string, unknown][] = typeof names === 'object' ? Object.entries(names) : [['', names]];
  const categories = entries.map(([key, name], id) => {
    // A label is a position, so a gap in the numbers would shift the classes after it.
    if (key === String(id) && typeof name === 'string') return { id, name: toName(name) || key };
    throw badYaml(file, 'names', 'a list of names, or names numbered from 0 with no gaps', names);
  });
  if (count && count !== categories.length) throw badYaml(file, 'nc', `${categories.length}, as in names`, count);
  return categories;
}

function readKeypointShape({ kpt_shape: shape }: Yaml, file: string): KeypointShape | undefined {
  if (!shape) return undefined;
  const [count, values] = Array.isArray(shape) && shape.length === 2 ? shape.map(toNumber) : [];
  if (Number.isInteger(count) && count > 0 && (values === 2 || values === 3)) return { count, values };
  throw badYaml(file, 'kpt_shape', '[keypoints, 2] or [keypoints, 3]', shape);
}

function withKeypointNames(category: Category, { kpt_names: byClass }: Yaml, shape?: KeypointShape): Category {
  const keypoints = isObject(byClass) ? textsOf(byClass[String(category.id)]) : [];
  return keypoints.length === shape?.count ? { ...category, keypoints } : category;
}

function readFlipPairs({ flip_idx: flips }: Yaml, file: string, shape?: KeypointShape): [number, number][] | undefined {
  if (!shape || !flips) return undefined;
  const mirror = Array.isArray(flips) ? flips.map(toNumber) : [];
  if (mirror.length === shape.count && mirror.every((other, point) => mirror[other] === point)) {
    return mirror.map((other, point) => [point, other]);
  }
  throw badYaml(file, 'flip_idx', `the index of the mirror image of each of the ${shape.count} keypoints`, flips);
}
