import { basename, dirname, join, resolve } from 'node:path';
import { type Category, MasklineError } from '@maskline/core';
import { badOption } from '@maskline/core/plugin';
import { isFile, namesIn, readLines, subFolder } from '../files.js';
import type { DatasetOptions } from '../options.js';
import { toName } from '../names.js';

export interface KeypointShape {
  readonly count: number;
  /** 2 for x and y, 3 with a visibility. */
  readonly values: number;
}

/** Where one split of a YOLO dataset lies, and what its lines mean. */
export interface YoloLayout {
  /** Image names start from here. */
  readonly root: string;
  /** Folders of images, and text files that list images. */
  readonly sources: readonly string[];
  /** Only for labels that do not lie where YOLO would look. */
  readonly labelsFolder?: string;
  readonly categories?: readonly Category[];
  readonly keypointShape?: KeypointShape;
  readonly keypointPairs?: DatasetOptions['keypointPairs'];
}

export const isSplitName = (name: string): boolean => /^(train|val|valid|validation|minival|test)\d*$/i.test(name);

export function severalSplits(file: string, splits: readonly string[]): MasklineError {
  const reason = `the dataset has the splits ${splits.join(', ')}; choose one with split (--split)`;
  return new MasklineError('AMBIGUOUS_DATASET', reason, { file, kind: 'usage', expected: splits });
}

/** The layout of a folder with no YAML file: `images` and `labels`, with the split above or below them. */
export function folderLayout(path: string, { split, images }: DatasetOptions): YoloLayout {
  const folder = resolve(path);
  const root = basename(folder).toLowerCase() === 'labels' ? dirname(folder) : folder;
  const base = (split && subFolder(root, split)) || root;
  const narrowed = (parent: string): string => (split && subFolder(parent, split)) || parent;
  const allImages = images ? resolve(images) : (subFolder(base, 'images') ?? base);
  const source = narrowed(allImages);
  if (base === root && source === allImages) {
    const splits = namesIn(allImages).filter(isSplitName);
    if (split) throw badOption('dataset', 'split', `a folder's name (${splits.join(', ') || 'there is none'})`, split);
    if (splits.length > 1) throw severalSplits(path, splits);
  }
  const labels = subFolder(base, 'labels') ?? base;
  const labelsFolder = images ? narrowed(labels) : undefined;
  return {
    root: images ? source : root,
    sources: [source],
    labelsFolder,
    categories: readClassList([root, base, labels]),
  };
}

/** Label Studio and labelImg write classes.txt, and Darknet obj.names: one name a line. */
export function readClassList(folders: readonly string[]): Category[] | undefined {
  const file = folders.flatMap((folder) => [join(folder, 'classes.txt'), join(folder, 'obj.names')]).find(isFile);
  if (file === undefined) return undefined;
  const names = readLines(file).filter(Boolean);
  return names.map((name, id) => ({ id, name: toName(name) }));
}
