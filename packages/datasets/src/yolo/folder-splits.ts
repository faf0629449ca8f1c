import { basename, dirname, join, resolve } from 'node:path';
import { MasklineError } from '@maskline/core';
import { dataFault } from '../faults.js';
import { hasExtension, isAnyImageName, stemOf, withoutExtension } from '../file-names.js';
import { foldersIn, namesIn, subFolder, walk } from '../files.js';
import type { DatasetOptions } from '../options.js';
import { isSplitName, roleOf, splitWordIn } from '../readers/split-names.js';
import { readHead, readLines } from '../text-files.js';
import { otherClassList, usualClassList } from './class-list.js';
import type { YoloSplit } from './layout.js';
import { findFile, locateSplits } from './paths.js';

/** Whether a folder has `labels`. One with JSON files and no label files of YOLO's is another tool's. */
export function hasLabelsFolder(folder: string): boolean {
  const labels = subFolder(folder, 'labels');
  let hasJson = false;
  try {
    for (const name of labels ? walk(labels) : []) {
      if (hasExtension(name, '.txt') && name !== 'classes.txt') return true;
      hasJson ||= hasExtension(name, '.json');
    }
  } catch (error) {
    // It is reported if its split is read.
    dataFault(error);
    return true;
  }
  return labels !== undefined && !hasJson;
}

/** Whether a folder has `labels`, or label files beside their images. */
export function holdsLabels(folder: string): boolean {
  if (hasLabelsFolder(folder)) return true;
  const names = namesIn(folder);
  const stems = new Set(names.filter(isAnyImageName).flatMap((name) => [stemOf(name), name.normalize()]));
  return names.some((name) => hasExtension(name, '.txt') && stems.has(stemOf(name)));
}

/** The splits of a folder with no YAML file: sub-folders, or lists of images. With one at most, the whole too. */
export async function folderSplits(path: string, options: DatasetOptions): Promise<YoloSplit[]> {
  const folder = resolve(path);
  const root = basename(folder).toLowerCase() === 'labels' ? dirname(folder) : folder;
  const allImages = options.images ? resolve(options.images) : (subFolder(root, 'images') ?? root);
  const isAsked = (name: string): boolean => name.toLowerCase() === options.split?.toLowerCase();
  const names = new Set([
    ...foldersIn(allImages, (name) => isSplitName(name) || isAsked(name)),
    ...foldersIn(root, isAsked),
  ]);
  const folders = [...names].map((name) => folderSplit(path, root, options, name));
  const lists = await listSplits(path, root, options);

  const hasFolder = ({ name }: YoloSplit): boolean => [...names].some((each) => roleOf(each) === roleOf(name));
  // Lists that divide one folder between them say more than that folder's name does.
  const listsRule = lists.length > 1 && !lists.every(hasFolder) && names.size < 2;
  const named = listsRule ? lists : [...folders, ...lists.filter((list) => !hasFolder(list))];
  const isWhole = holdsLabels(root) || (options.format !== undefined && lists.length === 0);
  const hasWhole = named.length === 0 || (named.length === 1 && isWhole);
  return withSharedClassList(hasWhole ? [folderSplit(path, root, options), ...named] : named);
}

/** `images` and `labels`, with the split above or below them. */
function folderSplit(path: string, root: string, { images }: DatasetOptions, name?: string): YoloSplit {
  const narrowed = (parent: string): string => (name && subFolder(parent, name)) || parent;
  const base = narrowed(root);
  const source = narrowed(images ? resolve(images) : (subFolder(base, 'images') ?? base));
  const labels = subFolder(base, 'labels') ?? base;
  const usual = usualClassList([root, base, labels]);
  const classList = usual ?? otherClassList([root, base, narrowed(labels), source]);
  return {
    name,
    path,
    root: images ? source : root,
    sources: [source],
    labelsFolder: images ? narrowed(labels) : undefined,
    classList,
    classListIsExtra: !usual,
    categorySource: classList ?? source,
  };
}

/** A split without a list of classes takes another's. */
function withSharedClassList(splits: YoloSplit[]): YoloSplit[] {
  const classList = splits.find((split) => split.classList)?.classList;
  if (!classList) return splits;
  return splits.map((split) =>
    split.classList ? split : { ...split, classList, classListIsExtra: true, categorySource: classList },
  );
}

/** Darknet's `obj.data`, or the like. */
export async function darknetFileIn(folder: string): Promise<string | undefined> {
  const files: string[] = [];
  for (const name of namesIn(folder).filter((each) => hasExtension(each, '.data'))) {
    if (/^\s*(train|valid|test)\s*=/m.test(await readHead(join(folder, name)))) files.push(join(folder, name));
  }
  return files.find((file) => basename(file) === 'obj.data') ?? (files.length === 1 ? files[0] : undefined);
}

/** The text files with a split's name that list images, such as `train.txt` or `autosplit_val.txt`. */
export async function listsIn(folder: string): Promise<Map<string, string[]>> {
  const names = namesIn(folder);
  const stems = new Set(names.filter(isAnyImageName).map(stemOf));
  const lists = new Map<string, string[]>();
  // The shortest name first, so that train.txt is train, and train_small.txt goes by its whole name.
  for (const name of names.filter((each) => hasExtension(each, '.txt')).sort((a, b) => a.length - b.length)) {
    const word = splitWordIn(name);
    if (!word || stems.has(stemOf(name))) continue;
    const [firstLine] = (await readHead(join(folder, name))).split(/[\r\n]/, 1);
    if (isAnyImageName(firstLine.trim())) lists.set(lists.has(word) ? withoutExtension(name) : word, [name]);
  }
  return lists;
}

async function listSplits(path: string, root: string, options: DatasetOptions): Promise<YoloSplit[]> {
  const file = await darknetFileIn(root);
  return file ? darknetSplits(file, options) : splitsOfLists(path, root, await listsIn(root), options);
}

export async function darknetSplits(file: string, options: DatasetOptions): Promise<YoloSplit[]> {
  const settings = new Map<string, string>();
  for (const line of await readLines(file)) {
    const [, key, value] = /^(\w+)\s*=\s*(.+)$/.exec(line) ?? [];
    if (key) settings.set(key, value);
  }
  const lists = new Map([...settings].filter(([key]) => isSplitName(key)).map(([key, value]) => [key, [value]]));
  if (lists.size === 0)
    throw new MasklineError('NO_IMAGES', 'the file has no line such as train = train.txt', { file });
  const [root, names] = [dirname(resolve(file)), settings.get('names')];
  return splitsOfLists(file, root, lists, options, names && findFile(root, names));
}

function splitsOfLists(
  path: string,
  folder: string,
  lists: ReadonlyMap<string, string[]>,
  { images }: DatasetOptions,
  stated?: string,
): YoloSplit[] {
  if (lists.size === 0) return [];
  const classList =
    stated ?? usualClassList([folder, subFolder(folder, 'labels') ?? folder]) ?? otherClassList([folder]);
  const root = images ? resolve(images) : folder;
  return locateSplits(path, [folder], lists).map((split) => {
    return { ...split, path, root, classList, sorted: true, categorySource: classList ?? split.sources.join('\n') };
  });
}
